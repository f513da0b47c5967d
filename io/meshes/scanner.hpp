#pragma once

#include <algorithm>
#include <bit>
#include <charconv>
#include <string_view>

#include "framework/core/text.hpp"
#include "io/meshes/mesh_builder.hpp"

namespace weft {

/// Reads text as words and lines. Lines end in LF, CRLF or CR, and go on after a backslash.
class Scanner {
 public:
  Scanner(std::string_view text, const MeshBuilder& builder) : rest_(text), builder_(builder) {}

  bool at_end() const { return rest_.empty(); }
  std::int64_t line() const { return line_; }
  std::string_view rest() const { return rest_; }

  /// The next word of this line, or nothing at its end or at a comment.
  std::string_view word() {
    skip_blanks();
    if (rest_.starts_with('#')) return {};
    const auto ends_word = [](char c) {
      return is_blank(c) || c == '\n' || c == '\r' || c == '\\';
    };
    const auto length =
        static_cast<std::size_t>(std::ranges::find_if(rest_, ends_word) - rest_.begin());
    const std::string_view found =
        rest_.substr(0, length == 0 && rest_.starts_with('\\') ? 1 : length);
    rest_.remove_prefix(found.size());
    return found;
  }
  /// The next word on any line, or nothing at the end of the text.
  std::string_view any_word() {
    std::string_view found = word();
    for (; found.empty() && !at_end(); found = word()) next_line();
    return found;
  }
  void next_line() {
    rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_of("\r\n")));
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest_.size()));
    if (!at_end()) ++line_;
  }

  template <class Number>
  Number parse(std::string_view text) const {
    if (text.empty()) fail("a number is missing; complete the line, or export the mesh again");
    const std::string_view digits = text.substr(text.starts_with('+') ? 1 : 0);
    Number number{};
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (error != std::errc() || end != digits.data() + digits.size()) {
      fail("found '" + printable(text) +
           (std::is_integral_v<Number> ? "'; give a whole number"
                                       : "'; give a number, such as 0.25"));
    }
    return number;
  }
  /// Three numbers of this line.
  Vec3 point() { return {parse<double>(word()), parse<double>(word()), parse<double>(word())}; }

  [[noreturn]] void fail(const std::string& problem) const { builder_.fail(line_, problem); }

 private:
  static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }
  /// Whether a backslash is all that is left of the line.
  bool is_continued() const {
    if (rest_.front() != '\\') return false;
    const std::size_t next = rest_.find_first_not_of(" \t", 1);
    return next != std::string_view::npos && (rest_[next] == '\n' || rest_[next] == '\r');
  }

  void skip_blanks() {
    while (!at_end()) {
      if (is_continued()) {
        next_line();
      } else if (is_blank(rest_.front())) {
        rest_.remove_prefix(1);
      } else {
        return;
      }
    }
  }

  std::string_view rest_;
  const MeshBuilder& builder_;
  std::int64_t line_ = 1;
};

/// A number from the start of binary data, which is long enough.
template <class Number>
Number load_binary(std::string_view bytes, std::endian order) {
  std::array<char, sizeof(Number)> raw{};
  bytes.copy(raw.data(), raw.size());
  if (order != std::endian::native) std::ranges::reverse(raw);
  return std::bit_cast<Number>(raw);
}

}  // namespace weft
