#pragma once

#include "framework/garments/pattern.hpp"
#include "framework/model/mesh_share.hpp"
#include "framework/model/scene.hpp"

namespace weft {

/// The placed panels as triangles, with their seams open, whole and in order of id. The triangles
/// are wound alike across seams, and face outwards. Throws `InputError`.
MeshShare mesh_pattern(const SewingPattern& pattern);

/// A sentence for each seam whose sides differ in length by over a tenth. Throws `InputError`.
Words gathers_of(const SewingPattern& pattern);

/// Collective. With its edits made, on the first rank.
MeshShare whole_pattern(const Comm& comm, const SewingPattern& pattern);

/// Meshes a pattern, makes its edits, and deals it out. If a `drape` is given, it starts on that.
SharedMeshSource pattern_source(std::shared_ptr<const SewingPattern> pattern,
                                SharedMeshSource drape);

}  // namespace weft
