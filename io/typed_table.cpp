#include "io/typed_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "framework/core/error.hpp"
#include "framework/core/text.hpp"
#include "io/files.hpp"

namespace weft {
namespace {

constexpr std::uintmax_t most_table_bytes = 64 << 20;
using Cells = std::vector<std::string>;

std::string without(std::string_view text, std::string_view outer) {
  const std::size_t first = text.find_first_not_of(outer);
  return first == std::string_view::npos
             ? ""
             : std::string(text.substr(first, text.find_last_not_of(outer) - first + 1));
}

/// Where commas are decimal marks, one of the first two parts the cells.
char separator_of(std::string_view line) {
  for (const char c : {';', '\t', ','}) {
    if (line.find(c) != std::string_view::npos) return c;
  }
  return ' ';
}

Cells cells_in(std::string_view line, char separator) {
  Cells cells(1);
  bool is_quoted = false;
  for (const char c : line) {
    if (c == '"') {
      is_quoted = !is_quoted;
    } else if (c != separator || is_quoted) {
      cells.back() += c;
    } else if (separator != ' ' || !cells.back().empty()) {
      cells.emplace_back();
    }
  }
  for (std::string& cell : cells) cell = lower_case(without(cell, " \t"));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::optional<double> number_in(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  const char *const first = cell.data() + (cell.starts_with('+') ? 1 : 0), *const last =
                                                                               cell.data() +
                                                                               cell.size();
  double number = 0;
  const auto [end, error] = std::from_chars(first, last, number);
  return error == std::errc() && end == last && std::isfinite(number) ? std::optional(number)
                                                                      : std::nullopt;
}

/// Returns where a line's comment begins. A spreadsheet's error, such as #DIV/0!, is none.
std::size_t comment_in(std::string_view line) {
  const std::size_t mark = line.find('#');
  if (mark == std::string_view::npos) return mark;
  const std::string_view word = line.substr(mark, line.find_first_of(" \t,;\"", mark) - mark);
  return word.ends_with('!') || word.ends_with('?') || word == "#N/A" ? std::string_view::npos
                                                                      : mark;
}

std::string name_in(const std::string& cell) { return cell.substr(0, cell.find_first_of(" ([_")); }

}  // namespace

bool TypedTable::take_units(const std::vector<std::string>& header,
                            const std::vector<std::string>& cells) {
  const auto is_unit = [](const std::string& cell) {
    return cell.find_first_of("#0123456789") == std::string::npos;
  };
  if (!std::ranges::all_of(cells, is_unit)) return false;
  for (std::size_t k = 0; k < cells.size(); ++k) {
    if (columns_.contains(header[k]) && !cells[k].empty())
      columns_[header[k]].unit = without(cells[k], " ()[]");
  }
  return true;
}

TypedTable::TypedTable(const std::filesystem::path& path, const std::vector<std::string>& names,
                       std::size_t required)
    : file_(path.string()) {
  const std::string text = decode_text(read_file(path, most_table_bytes));
  const std::string remedy =
      fmt::format("begin the table with a line such as \"{}\"", fmt::join(names, ","));
  Cells header;
  char separator = ',';
  std::int64_t number = 0;
  const auto fail = [&](const std::string& problem) {
    throw InputError(fmt::format("{}:{}: {}", file_, number, problem));
  };
  for (std::string_view rest = text; !rest.empty();) {
    std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    rest.remove_prefix(std::min(
        rest.size(), line.size() + (rest.substr(line.size()).starts_with("\r\n") ? 2 : 1)));
    ++number;
    // NumPy writes its header as a comment.
    const bool is_comment = comment_in(without(line, " \t")) == 0;
    if (is_comment) line.remove_prefix(line.find('#') + 1);
    if (header.empty()) separator = separator_of(line);
    const Cells cells = cells_in(line.substr(0, comment_in(line)), separator);
    if (cells.empty()) continue;

    if (header.empty()) {
      const auto has = [&](const std::string& name) {
        return std::ranges::count(cells, name, name_in) > 0;
      };
      const bool is_header = std::ranges::count_if(names, has) >= 2;
      if (!is_header && (is_comment || !number_in(cells[0]) || !number_in(cells.back()))) continue;
      if (!is_header && cells.size() > names.size())
        fail(fmt::format("this has {} columns and no names for them; {}", cells.size(), remedy));
      header = is_header ? cells : Cells(names.begin(), names.begin() + std::ssize(cells));
      for (std::string& cell : header) {
        const std::string name = name_in(cell);
        if (std::ranges::count(names, name) > 0 &&
            !columns_.try_emplace(name, Column{without(cell.substr(name.size()), " _()[]"), {}})
                 .second)
          fail(fmt::format("there are two columns '{}'; keep one", name));
        cell = name;
      }
      for (const std::string& name : std::span(names).first(required)) {
        if (!columns_.contains(name))
          fail(fmt::format("there is no column '{}'; {}", name, remedy));
      }
      if (is_header) continue;
    }
    if (is_comment) continue;
    if (cells.size() > header.size())
      fail(
          fmt::format("this has {} cells, and the table has {} columns; correct it, and write "
                      "numbers with a decimal point",
                      cells.size(), header.size()));
    if (lines_.empty() && take_units(header, cells)) continue;
    lines_.push_back(number);
    for (std::size_t k = 0; k < header.size(); ++k) {
      if (!columns_.contains(header[k])) continue;
      const std::optional<double> value =
          k < cells.size() && !cells[k].empty() ? number_in(cells[k]) : NAN;
      if (!value)
        fail(fmt::format("found '{}' under '{}'; give a number", printable(cells[k]), header[k]));
      columns_[header[k]].values.push_back(*value);
    }
  }
  if (lines_.empty())
    throw InputError(
        fmt::format("{}: there are no rows of numbers; {}, and add some", file_, remedy));
}

}  // namespace weft
