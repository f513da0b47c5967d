#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace weft::fuzz {

/// Parts the files of one input.
inline constexpr std::string_view separator = "\n====\n";

struct Parser {
  /// What the parts of an input are saved as.
  std::vector<std::string> files;
  /// Reads the first of them, and uses the result as far as that is cheap.
  std::function<void(const std::filesystem::path&)> read;

  /// Whether the input is accepted. Anything but a refusal with a message is thrown on.
  bool accepts(std::string_view input) const;
};

/// Those that weft has written itself, by name.
const std::map<std::string, Parser>& parsers();

/// Inputs that a parser accepts.
std::vector<std::string> samples_for(const std::string& name);

}  // namespace weft::fuzz
