#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "framework/geometry/attachment.hpp"
#include "framework/model/scene.hpp"

namespace weft {

/// What the solvers and the contact laws need to know of an object that has no `Fabric`.
struct Matter {
  /// The mass of each metre of its segments, of each square metre of its triangles, or of each of
  /// its points, in kilograms.
  double density = 0;
  /// The force that would double its length, in newtons. It sets the scale of round-off in forces.
  double stiffness = 0;
  /// The least length that matters to its mechanics, such as a fibre's radius, in metres.
  double fineness = 0;
  /// The force that one contact bears at about half of its range, in newtons.
  double contact_load = 0;
  /// Parts of it that start within range of each other keep this share of that distance.
  double kept_share = 0.5;
  /// Whether its driven vertices may lie inside obstacles, as roots do.
  bool is_rooted = false;
};

/// One thing in a model, such as a copy of a cloth or an obstacle.
struct Object {
  /// A model lists its objects, and numbers their vertices, in this order.
  enum class Role {
    cloth,
    /// Any other object that is simulated. It has `matter`.
    other,
    /// It follows a given motion, and every rank has all of it.
    obstacle,
    /// An obstacle whose vertices are unknowns, and are dealt out with the cloth's.
    yielding,
    /// A rigid obstacle that forces move, which is dealt out too; see `FreeBody`.
    free
  };
  /// Its primitives. A capsule has one or two vertices, and a plane has three that span it.
  enum class Shape { triangles, segments, points, capsule, plane };

  /// `kind` is the name of its `ObjectKind`.
  std::string name, kind;
  Role role = Role::other;
  Shape shape = Shape::triangles;
  /// Which of the scene's `cloths`, `others` or `obstacles` it is, as its role says.
  int spec = 0;
  Transform placement = {};
  double friction = 0;
  /// How far its surface lies from its primitives, in metres.
  double radius = 0;
  Matter matter = {};
  /// Whether each of its segments that can move has an extra unknown.
  bool has_segment_unknowns = false;
  /// For each panel of a garment, which of the scene's cloths gives its material.
  std::vector<int> materials = {};
  /// Set for an obstacle that changes its shape.
  std::shared_ptr<const DeformingMesh> deforming = {};
  /// The whole mesh of a free body that has triangles, before placement.
  std::shared_ptr<const Mesh> surface = {};
  /// Which of the model's motions its first pin has, or -1 if its pins do not apply yet.
  int first_pin = -1;

  // The model fills in the rest.
  VertexId first_vertex = 0, vertex_count = 0;
  /// The ids of its triangles, its segments or its points, which all come from one sequence.
  TriangleId first_element = 0, element_count = 0;
  /// The local vertices that are pinned to its deforming surface.
  std::vector<std::pair<LocalIndex, Attachment>> followers = {};

  bool is_cloth() const { return role == Role::cloth; }
  bool has_matter() const { return role == Role::other; }
  bool is_obstacle() const { return role >= Role::obstacle; }
  bool yields() const { return role == Role::yielding; }

  bool is_free() const { return role == Role::free; }
  bool is_sphere() const { return shape == Shape::capsule && vertex_count == (is_free() ? 5 : 1); }
  /// Whether one of its vertices is a mass point of a free body, and so no part of its surface.
  bool is_mass_point(VertexId id) const {
    return is_free() && id >= first_vertex + vertex_count - 4;
  }
  const ObjectSpec& spec_in(const Scene& scene) const {
    if (is_cloth()) return scene.cloths[spec];
    if (has_matter()) return scene.others[spec];
    return scene.obstacles[spec];
  }
};

}  // namespace weft
