#pragma once

#include <span>

#include "analysis/study/study.hpp"
#include "io/json.hpp"

namespace weft {

// A row for each run, from its outcome. The first has every measure; the other two have the main
// ones, and the axes that vary.
std::string study_csv(const Study& study, std::span<const Json> outcomes);
std::string study_markdown(const Study& study, std::span<const Json> outcomes);
std::string study_latex(const Study& study, std::span<const Json> outcomes);

}  // namespace weft
