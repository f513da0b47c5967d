#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace weft {

/// A file that comes with weft, such as "configs/demo.toml", found from the program's own place.
std::filesystem::path resource(const std::string& name);

/// Runs one of the plotting scripts in analysis/python, with $WEFT_PYTHON or else the Python found
/// at build time. If that fails, it says so and goes on.
void plot(const std::string& script, const std::vector<std::string>& arguments);

}  // namespace weft
