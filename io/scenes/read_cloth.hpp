#pragma once

#include <filesystem>

#include "framework/model/scene.hpp"

namespace weft {

/// A `[[cloth]]` table, but for its name, its friction and what its pins follow, which depend on
/// the rest of the scene.
/// `has_inertia` is the integrator's, on which the usual bending depends.
ClothSpec read_cloth(const Setting& table, const std::filesystem::path& folder, bool has_inertia);

}  // namespace weft
