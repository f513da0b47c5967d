#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace weft {

/// With ASCII letters in lower case.
std::string lower_case(std::string_view text);

/// "a, b or c".
std::string alternatives(std::span<const std::string> words);

/// The remedy for a word that is not among `known`: the nearest one if any is near, else all.
std::string suggestion(std::string_view word, std::span<const std::string> known);

/// Users' text made fit for a one-line message: control characters replaced, and a long tail cut.
std::string printable(std::string_view text);

/// FNV-1a, and so the same in every release.
std::uint64_t text_hash(std::string_view text);

/// One word for a POSIX shell.
std::string shell_word(const std::string& text);

}  // namespace weft
