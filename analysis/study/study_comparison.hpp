#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "analysis/study/study.hpp"
#include "framework/core/setting.hpp"
#include "io/json.hpp"
#include "io/output/output_folder.hpp"

namespace weft {

/// A study's `compare` table, as options for `weft compare`.
Words read_compare_options(const Setting& table);

/// Runs `weft wrinkle` on one of the study's runs, unless that has been done, and gives its folder.
/// Throws `Error`.
std::string wrinkle_run_of(const Study& study, const StudyRun& run, const WrinkleCase& method,
                           OutputFolder& output);

/// Scores every run that is done against the first, with its wrinkles if it is to have any. Gives
/// the results in Markdown. Throws `Error`.
std::string compare_runs(const Study& study, std::span<const Json> outcomes, OutputFolder& output);

}  // namespace weft
