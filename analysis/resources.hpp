#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// A part of the build or the installation, such as "bin/weft", found from this library's own
/// place.
std::filesystem::path installed(const std::string& name);

/// One of the files that weft reads, such as "configs/demo.toml".
std::filesystem::path resource(const std::string& name);

/// Returns $WEFT_PYTHON, or else the Python that was found at build time.
std::string python_program();

/// Runs one of the plotting scripts in analysis/python/scripts. `input` is its standard input. If
/// the script fails, it says so and goes on.
void plot(const std::string& script, const std::vector<std::string>& arguments,
          std::string_view input = {});

}  // namespace weft
