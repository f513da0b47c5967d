#include "analysis/resources.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "framework/core/error.hpp"
#include "io/process.hpp"

namespace weft {

std::filesystem::path installed(const std::string& name) {
  static const char here = 0;
  Dl_info library{};
  dladdr(&here, &library);
  return std::filesystem::canonical(library.dli_fname).parent_path().parent_path() / name;
}

std::filesystem::path resource(const std::string& name) {
  return weakly_canonical(installed("share/weft") / name);
}

std::string python_program() {
  const char* chosen = std::getenv("WEFT_PYTHON");
  return chosen != nullptr ? chosen : WEFT_PYTHON;
}

namespace {

bool run_script(const std::string& name, const std::vector<std::string>& arguments,
                std::string_view input) {
  std::vector<std::string> words{python_program(), resource("scripts/" + name)};
  words.insert(words.end(), arguments.begin(), arguments.end());
  try {
    Process script(words, "");
    script.feed({reinterpret_cast<const unsigned char*>(input.data()), input.size()});
    return script.wait() == 0;
  } catch (const RunError&) {
    return false;
  }
}

}  // namespace

void plot(const std::string& script, const std::vector<std::string>& arguments,
          std::string_view input) {
  if (!run_script(script, arguments, input))
    std::fputs(
        "weft: there is no plot; install Matplotlib, or name a Python that has it in WEFT_PYTHON\n",
        stderr);
}

}  // namespace weft
