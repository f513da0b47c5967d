#pragma once

#include <string>
#include <vector>

namespace weft {

/// Cells of plain text, for people to read. Users' text stays text in every form.
struct TextTable {
  /// The headings come first.
  std::vector<std::vector<std::string>> rows;
  /// This many columns are words, and the rest are numbers.
  std::size_t text_columns = 1;

  std::string markdown() const;
  std::string csv() const;
  std::string latex() const;
  std::string html() const;
};

std::string markdown_text(const std::string& text);
/// Escapes text for the content of an HTML element, or for an attribute in double quotes.
std::string html_text(const std::string& text);

}  // namespace weft
