#include "analysis/resources.hpp"

#include <algorithm>
#include <cstdlib>

#include "framework/core/error.hpp"
#include "io/process.hpp"

namespace weft {

std::filesystem::path resource(const std::string& name) {
  return weakly_canonical(std::filesystem::read_symlink("/proc/self/exe").parent_path() /
                          "../share/weft" / name);
}

bool run_script(const std::string& name, const std::vector<std::string>& arguments) {
  const char* chosen = std::getenv("WEFT_PYTHON");
  std::vector<std::string> words{chosen != nullptr ? chosen : WEFT_PYTHON,
                                 resource("python/" + name)};
  words.insert(words.end(), arguments.begin(), arguments.end());
  try {
    return Process(words, "").wait() == 0;
  } catch (const RunError&) {
    return false;
  }
}

std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("_-./=+,:").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

}  // namespace weft
