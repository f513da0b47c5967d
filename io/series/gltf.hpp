#pragma once

#include "io/series/series.hpp"

namespace weft {

/// One animated mesh with a morph target for each frame; or, if the mesh changes, a node for each
/// frame, of which one shows at a time. It is y up, and binary if the name ends in ".glb". Throws
/// `InputError` past 1 GB, and `RunError`.
void write_gltf(const std::filesystem::path& path, const Series& series);

}  // namespace weft
