#pragma once

#include "framework/contact/near_pairs.hpp"
#include "framework/model/state.hpp"
#include "objects/cloth/adapt/adapt_spec.hpp"

namespace weft {

/// Returns how the object of a local vertex adapts, or null if it does not.
inline const AdaptSpec* adapt_of(const Model& model, LocalIndex vertex) {
  if (!model.is_cloth(vertex) || model.mesh.vertices[vertex].is_extra()) return nullptr;
  return model.scene.cloths[model.object_of(vertex).spec].adapt.get();
}

/// Collective. Returns the fineness that the cloth calls for at each local vertex: one over the
/// spacing of the mesh, in 1/m. It follows Narain, Samii and O'Brien (2012) in going by curvature,
/// compression, differences in velocity and nearness to obstacles.
///
/// The result falls off slowly in space, so that a wrinkle has room to grow, and in time, so that
/// the mesh does not flicker. The state keeps it for that; `elapsed` is the time since the last
/// call.
std::vector<double> wanted_fineness(const Model& model, NearPairs& pairs, State& state,
                                    double elapsed);

}  // namespace weft
