#pragma once

#include "framework/model/scene.hpp"

namespace weft {

/// How a cloth's mesh adapts: the key `cloth.adapt`.
struct AdaptSpec {
  /// Bounds on the rest length of an edge, in metres.
  double min_edge = 0.005, max_edge = 0.1;
  /// How far the normal may turn from one triangle to the next, in radians.
  double angle = 0.45;
  /// The compression that calls for the finest mesh.
  double compression = 0.01;
  /// How much the velocity may differ along an edge, in m/s.
  double speed = 0.5;
  /// The time between two changes of the mesh, in seconds.
  double every = 0.02;

  /// What a pin, a load or a region has selected on the coarsest mesh. It selects by a group
  /// instead, which has this bit, so that the selection carries over to new vertices.
  struct Mark {
    Selection selection;
    std::uint32_t bit;
  };
  std::vector<Mark> marks = {};
  /// The groups that the middle of an edge joins if both its ends are in them. A force or a spring
  /// on each vertex is left out, since its total would grow with the mesh.
  std::uint32_t inherited = ~0U;
};

/// Reads a cloth's key `adapt`, if it has one, and turns its selections into groups. The cloth must
/// have its pins, loads and regions.
void read_adapt(const Setting& table, ClothSpec& cloth);

/// Collective. Puts the corners of the coarsest mesh into the groups of its marks. A selection that
/// holds no vertex is refused.
void mark_selections(const Comm& comm, const AdaptSpec& spec, MeshShare& mesh);

}  // namespace weft
