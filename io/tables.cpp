#include "io/tables.hpp"

#include <map>

#include "io/csv.hpp"

namespace weft {
namespace {

using Escapes = std::map<char, std::string>;

std::string escaped(const std::string& text, const Escapes& escapes) {
  std::string result;
  for (const char c : text)
    result += escapes.contains(c) ? escapes.at(c) : std::string(1, c >= 0 && c < ' ' ? ' ' : c);
  return result;
}

Escapes with_backslashes(std::string_view characters, Escapes others) {
  for (const char c : characters) others[c] = std::string("\\") + c;
  return others;
}

std::string latex_text(const std::string& text) {
  static const Escapes escapes = with_backslashes("&%$#_{}", {{'\\', "\\textbackslash{}"},
                                                              {'~', "\\textasciitilde{}"},
                                                              {'^', "\\textasciicircum{}"},
                                                              {'<', "\\textless{}"},
                                                              {'>', "\\textgreater{}"},
                                                              {'|', "\\textbar{}"},
                                                              {'[', "{[}"},
                                                              {']', "{]}"},
                                                              {'*', "{*}"}});
  return escaped(text, escapes);
}

std::string joined(const std::vector<std::string>& cells, std::string (*escape)(const std::string&),
                   const std::string& between) {
  std::string row;
  for (std::size_t k = 0; k < cells.size(); ++k) row += (k > 0 ? between : "") + escape(cells[k]);
  return row;
}

}  // namespace

std::string markdown_text(const std::string& text) {
  static const Escapes escapes =
      with_backslashes("\\`*_[]|$~", {{'<', "&lt;"}, {'>', "&gt;"}, {'&', "&amp;"}});
  return escaped(text, escapes);
}

std::string html_text(const std::string& text) {
  static const Escapes escapes{{'<', "&lt;"}, {'>', "&gt;"}, {'&', "&amp;"}, {'"', "&quot;"}};
  return escaped(text, escapes);
}

std::string TextTable::markdown() const {
  std::string text = "| " + joined(rows[0], markdown_text, " | ") + " |\n|";
  for (std::size_t k = 0; k < rows[0].size(); ++k) text += k < text_columns ? "---|" : "--:|";
  for (std::size_t r = 1; r < rows.size(); ++r)
    text += "\n| " + joined(rows[r], markdown_text, " | ") + " |";
  return text + "\n";
}

std::string TextTable::csv() const {
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    for (std::size_t k = 0; k < row.size(); ++k)
      text += (k < text_columns && &row != rows.data() ? csv_text(row[k]) : row[k]) +
              (k + 1 < row.size() ? "," : "\n");
  }
  return text;
}

std::string TextTable::latex() const {
  std::string text = "\\begin{tabular}{" + std::string(text_columns, 'l') +
                     std::string(rows[0].size() - text_columns, 'r') + "}\n\\hline\n";
  for (std::size_t r = 0; r < rows.size(); ++r)
    text += joined(rows[r], latex_text, " & ") + (r == 0 ? " \\\\\n\\hline\n" : " \\\\\n");
  return text + "\\hline\n\\end{tabular}\n";
}

std::string TextTable::html() const {
  std::string text = "<table>\n<tr><th>" + joined(rows[0], html_text, "<th>");
  for (std::size_t r = 1; r < rows.size(); ++r)
    text += "\n<tr><td>" + joined(rows[r], html_text, "<td>");
  return text + "\n</table>\n";
}

}  // namespace weft
