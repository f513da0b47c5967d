#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace weft {

/// A CSV file of numbers, as people type it or a spreadsheet saves it. Cells are parted by commas,
/// semicolons, tabs or spaces. Empty rows, comments after '#' and titles above the header are
/// passed over. Every fault is an `InputError` that names the file and the line.
class TypedTable {
 public:
  struct Column {
    /// What follows the name in the header or stands below it, in lower case and without brackets,
    /// such as "n/m".
    std::string unit;
    /// An empty cell is NaN.
    std::vector<double> values;
  };

  /// Reads the columns with these names, in any order and letter case, and passes over any others.
  /// A file without a header has them in this order. It must have the first `required` of them.
  TypedTable(const std::filesystem::path& path, const std::vector<std::string>& names,
             std::size_t required = 2);

  std::size_t size() const { return lines_.size(); }
  /// Returns null if the file has no such column.
  const Column* find(const std::string& name) const {
    const auto found = columns_.find(name);
    return found == columns_.end() ? nullptr : &found->second;
  }
  /// Returns the file and the line of a row, such as "seams.csv:12".
  std::string place(std::size_t row) const { return file_ + ":" + std::to_string(lines_[row]); }

 private:
  /// Reads a row under the header as its units, and returns true, if it has no numbers.
  bool take_units(const std::vector<std::string>& header, const std::vector<std::string>& cells);

  std::string file_;
  std::map<std::string, Column> columns_;
  std::vector<std::int64_t> lines_;
};

}  // namespace weft
