#pragma once

#include "analysis/study/study.hpp"
#include "io/json.hpp"

namespace weft {

/// Reads a study's `[[problem]]` tables and its goal, and returns the key `scene` of each. Throws
/// `InputError`.
std::vector<Setting> read_problems(const Setting& root, Study& study);

/// Adds to the outcome of each run that is done its measured `value`, its `error`, and the
/// `uncertainty` of the answer, both over the problem's scale. An isolated scene also gets its
/// drifts.
void add_errors(const Study& study, const std::filesystem::path& runs_folder,
                std::span<Json> outcomes);

/// Returns, in Markdown, each case's cost at equal error, the order of the errors, and the faults.
std::string problem_report(const Study& study, std::span<const Json> outcomes);

}  // namespace weft
