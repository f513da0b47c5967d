#pragma once

#include <filesystem>

#include "framework/core/setting.hpp"
#include "framework/model/fabric.hpp"

namespace weft {

/// A preset's name, a fabric file in `folder`, or a table, which may start from either as its
/// `preset`. The setting becomes a table that needs no file.
Fabric read_fabric(const Setting& setting, const std::filesystem::path& folder);

/// Some keys give the same quantity in different ways, as `gsm` and `density` do. This removes from
/// a fabric's table those that `key` is about to replace, and leaves its other properties
/// unchanged.
void remove_synonyms(Value& fabric, const std::string& key);

}  // namespace weft
