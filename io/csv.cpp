#include "io/csv.hpp"

#include <charconv>
#include <cmath>
#include <fstream>
#include <sstream>

#include "io/input_rules.hpp"

namespace weft {

std::string csv_text(const std::string& text) {
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

std::map<std::string, std::vector<double>> read_number_table(const std::filesystem::path& path) {
  std::map<std::string, std::vector<double>> table;
  std::vector<std::vector<double>*> columns;
  std::ifstream file(confined(path));
  for (std::string line, cell; std::getline(file, line) && !file.eof();) {
    if (line.ends_with('\r')) line.pop_back();
    std::istringstream cells(line);
    if (columns.empty()) {
      while (std::getline(cells, cell, ',')) columns.push_back(&table[cell]);
      continue;
    }
    for (std::vector<double>* column : columns) {
      double& number = column->emplace_back(std::nan(""));
      if (std::getline(cells, cell, ','))
        std::from_chars(cell.data(), cell.data() + cell.size(), number);
    }
  }
  return table;
}

}  // namespace weft
