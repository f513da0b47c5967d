#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace weft {

/// Loads a shared library, whose `Registration`s add its plugins; a second time, it does nothing.
/// Throws `InputError` if the library cannot be loaded, has no plugin, or repeats a name.
void load_plugin_library(const std::filesystem::path& path);

/// The absolute paths of those that have been loaded.
const std::vector<std::string>& plugin_libraries();

}  // namespace weft
