#pragma once

#include <map>
#include <optional>

#include "framework/editing/renumbering.hpp"
#include "framework/garments/pattern.hpp"
#include "framework/model/model.hpp"
#include "framework/model/state.hpp"

namespace weft {

/// A change to the mesh of one cloth, part of the way through a simulation.
struct MeshEdit {
  /// What a vertex gets in place of the values of its source, in world space.
  struct Placed {
    Vec3 x, start;
    std::optional<Vec3> v = {};
    /// Any pin that selects it has been released.
    bool is_released = false;
  };

  /// Which of the model's objects.
  int object = 0;
  /// This rank's share of the new mesh, with numbers from 0.
  MeshShare mesh;
  Renumbering vertices, triangles;
  /// By new number.
  std::map<VertexId, Placed> placed = {};
  /// The vertices are now where the mesh has them, once that is placed.
  bool is_as_worn = false;
  /// The new numbers in each of the cloth's pins, and then of its loads.
  std::vector<std::vector<VertexId>> selected = {};
  /// In place of the scene's own, if the edit has changed a pattern.
  std::optional<Value> resolved = {};
};

// Each of these is collective, takes numbers within the object, and changes nothing. An edit that
// cannot be made is refused.

/// The same mesh.
MeshEdit no_edit(const Model& model, int object);

/// Parts the triangles on the two sides of a path along edges. The lips are trimmed by a little, so
/// that they do not touch.
MeshEdit slit(const Model& model, const State& state, int object, std::span<const VertexId> path);

/// Vertices that are left with no triangle go too.
MeshEdit remove_triangles(const Model& model, int object, std::vector<TriangleId> triangles);

/// Makes one vertex of each group that the model's stitches join.
MeshEdit weld_stitches(const Model& model, const State& state, int object);

/// The mesh of a pattern, with its seams open, laid on the garment that an earlier form of that
/// pattern made.
MeshEdit remesh(const Model& model, const State& state, int object, const SewingPattern& pattern);

}  // namespace weft
