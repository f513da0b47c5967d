#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "framework/model/model.hpp"

namespace weft {

/// Puts a `Model` together from the objects that each `ObjectKind` adds. Every rank must make the
/// same calls in the same order, and each function but the accessors is collective.
class ModelBuilder {
 public:
  ModelBuilder(const Comm& comm, Scene scene);

  const Comm& comm() const { return model_.comm; }
  const Scene& scene() const { return model_.scene; }

  /// Adds a pin's motion to the model, and returns the number to put in `Vertex::motion`.
  std::int32_t add_motion(const PinSpec& pin);

  /// Adds the motions of some pins, and has them drive a mesh as `drive` does. Returns the first
  /// pin's motion, for `Object::first_pin`.
  int apply_pins(std::span<const PinSpec> pins, MeshShare& mesh);
  /// Has each pin that holds at the start drive the vertices that it selects, unless it is soft. A
  /// pin that selects none is refused. The pins' motions are numbered from `first` on.
  void drive(std::span<const PinSpec> pins, int first, MeshShare& mesh) const;

  /// Adds an object whose vertices are unknowns. The mesh has ids from 0, and only the primitives
  /// that the object's shape names. The object's name and friction default to those of its spec.
  void add(Object object, const MeshShare& mesh);

  /// Adds an obstacle that does not yield. Every rank gives the whole mesh.
  void add_replicated(Object object, Mesh mesh);

  /// Returns the deforming mesh of one of the scene's obstacles, or null if it is rigid. The mesh
  /// is made at the first call, so any kind of object may ask for it.
  const std::shared_ptr<const DeformingMesh>& deforming(int obstacle);

  /// Gives each inner edge of one of the scene's cloths an extra unknown.
  void use_edge_unknowns(int cloth) { model_.with_edge_unknowns.insert(cloth); }
  void keep_weld_map(int cloth, std::vector<VertexId> map) {
    model_.weld_maps[cloth] = std::move(map);
  }

  void keep_coarsest_mesh(int cloth, MeshShare mesh) {
    model_.coarsest_meshes[cloth] = std::move(mesh);
  }

  /// Partitions the mesh, builds its halo, and gives up the model.
  Model finish();

 private:
  Object& append(Object object);
  void place_obstacle(std::int32_t index, const Mesh& mesh);

  Model model_;
  MeshShare all_;
  std::map<int, std::shared_ptr<const DeformingMesh>> deforming_;
  /// The meshes of the obstacles that do not yield, by object.
  std::map<std::int32_t, Mesh> replicated_;
};

}  // namespace weft
