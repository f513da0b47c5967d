#pragma once

#include "analysis/study/study.hpp"
#include "framework/core/setting.hpp"
#include "io/json.hpp"
#include "io/output/output_folder.hpp"

namespace weft {

/// The runs that the table [wrinkles] calls for: coarse, free and tracked, and then reruns of the
/// last two in turn. `finish` checks and names each, and is told whether it tracks the coarse one.
/// Throws `InputError`.
void plan_wrinkle_study(const Setting& table, const StudyRun& base,
                        const std::filesystem::path& runs_folder,
                        const std::function<void(StudyRun&, bool)>& finish, Study& study);

/// Once those runs have their outcomes, adds each method's wrinkles and compares them with both
/// references, unless that has been done. Gives the results in Markdown. Throws `Error`.
std::string carry_out_wrinkles(const Study& study, std::span<const Json> outcomes,
                               OutputFolder& output);

}  // namespace weft
