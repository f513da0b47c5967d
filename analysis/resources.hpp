#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace weft {

/// A file that comes with weft, such as "configs/demo.toml", found from the program's own place.
std::filesystem::path resource(const std::string& name);

/// Runs one of the scripts in analysis/python, with $WEFT_PYTHON or else the Python found at build
/// time. Says whether it succeeded.
bool run_script(const std::string& name, const std::vector<std::string>& arguments);

/// One word for a POSIX shell.
std::string shell_word(const std::string& text);

}  // namespace weft
