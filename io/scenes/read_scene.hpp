#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "framework/model/scene.hpp"
#include "framework/parallel/comm.hpp"

namespace weft {

/// Collective. Reads a scene file and applies `overrides`, each "dotted.key=value".
Scene read_scene(const Comm& comm, const std::filesystem::path& file,
                 const std::vector<std::string>& overrides = {});

/// From TOML text. `file` is named in messages, and paths are relative to it. Throws `InputError`.
Scene parse_scene(const std::string& text, const std::filesystem::path& file,
                  const std::vector<std::string>& overrides = {});

/// The same from a tree, such as another scene's `resolved`.
Scene make_scene(Value input, const std::filesystem::path& file,
                 const std::vector<std::string>& overrides = {});

/// The table `[world]`.
void read_world(const Setting& table, Scene& scene);

}  // namespace weft
