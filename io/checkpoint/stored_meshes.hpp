#pragma once

#include <deque>
#include <memory>

#include "framework/model/model.hpp"
#include "io/checkpoint/checked_file.hpp"

namespace weft {

/// The meshes that a model took from files, as arrays for a checkpoint: one copy of each cloth,
/// already refined, each copy that has adapted, each other object as it was made, and each
/// obstacle.
class StoredMeshes {
 public:
  /// Collective. Collects the arrays from a model.
  explicit StoredMeshes(const Model& model);

  const std::vector<ArrayPart>& arrays() const { return arrays_; }

 private:
  void add_distributed(const Model& model, const Object& object, const std::string& group,
                       MeshShare mesh);
  void add_obstacle(const Model& model, const Object& object);
  template <class Number, class Item>
  void add(const std::string& name, const std::vector<Item>& items);

  std::deque<std::vector<double>> reals_;
  std::deque<std::vector<std::int64_t>> wholes_;
  std::vector<ArrayPart> arrays_;
};

/// Collective. Has a scene take its meshes from a checkpoint, in place of their files.
void use_stored_meshes(const std::shared_ptr<const CheckedFile>& file, Scene& scene);

}  // namespace weft
