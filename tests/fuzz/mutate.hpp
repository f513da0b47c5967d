#pragma once

#include <random>
#include <string>

namespace weft::fuzz {

/// Makes one change that often leaves the syntax whole: a number becomes an extreme one, a line is
/// dropped or repeated, or some bytes change.
std::string mutate(std::string input, std::mt19937& random);

}  // namespace weft::fuzz
