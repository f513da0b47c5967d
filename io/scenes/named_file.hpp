#pragma once

#include "framework/core/error.hpp"
#include "framework/core/setting.hpp"
#include "io/scenes/toml_value.hpp"

namespace weft {

/// The TOML file that a setting names. A failure names the setting too.
inline Value read_named_file(const Setting& name, const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / name.text();
  try {
    return parse_toml(read_toml_text(path), path.string());
  } catch (const InputError& error) {
    name.fail(error.what());
  }
}

}  // namespace weft
