#pragma once

#include <filesystem>
#include <set>

namespace weft {

/// Returns the objects among a series' obstacles that yield. Only a run and an npz file can have
/// any. Throws `InputError`.
std::set<int> yielding_objects(const std::filesystem::path& series);

}  // namespace weft
