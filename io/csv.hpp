#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace weft {

/// Users' text as one cell, which no spreadsheet takes for a formula.
std::string csv_text(const std::string& text);

/// The columns of a table of numbers, by name. An empty cell is NaN, and a last row that is still
/// being written is left out. A file that is missing has no columns.
std::map<std::string, std::vector<double>> read_number_table(const std::filesystem::path& path);

}  // namespace weft
