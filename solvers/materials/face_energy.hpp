#pragma once

#include "framework/algebra/incidence.hpp"
#include "framework/core/lanes.hpp"
#include "framework/interfaces/constraints.hpp"
#include "framework/model/rest_frame.hpp"
#include "solvers/materials/membrane_element.hpp"
#include "solvers/materials/simple_material.hpp"

namespace weft {

using DeformationLanes = DeformationOf<Lanes>;

/// A triangle in each lane. Spare lanes repeat one, with no area.
struct Faces {
  /// The rest frames, with the warp as their first axis.
  RestFrameOf<Lanes> frame;
  Lanes area = 0;
  /// 1 where this rank counts the triangle's energy, and else 0.
  Lanes counted = 0;
  std::array<IndexLanes, 3> corners{};
  /// The slots in the matrix of each corner with itself, and then of each with the next.
  std::array<std::array<std::int32_t, Lanes::width>, 6> slots{};

  DeformationLanes deformation(std::span<const Vec3> x) const {
    return {frame, gather(x, corners[0]), gather(x, corners[1]), gather(x, corners[2])};
  }
};

/// The vectorised counterpart of `Assembler`, for an energy with an element for each triangle of a
/// cloth that can deform. No shift of a triangle may change it.
class FaceEnergy : public Energy, public ConstraintForm {
 public:
  void declare(HessianPattern& pattern) final;
  void locate(const Linearization& storage) final;
  /// An override must call it.
  void narrow(const ActiveSet& active) override;
  /// Brings the rest shapes of shrinking triangles up to date. An override must call it.
  void begin_step(const StepStart& start) override;

 protected:
  FaceEnergy(const Model& model, int cloth);

  /// Gives the triangle at place k of `triangles_` its rest shape at a time, with its lengths
  /// multiplied by `enlargement`.
  void set_frame(std::size_t k, double time, double enlargement = 1);

  /// Adds `energy(faces)` of the triangles in the active set that this rank counts.
  template <class OfFaces>
  [[gnu::flatten]] void add_over_faces(Sum& sum, OfFaces&& energy) const {
    Lanes lanes = 0;
    for (const std::int32_t b : active_list_) {
      const Lanes terms = choose(batches_[b].counted > 0, energy(batches_[b]), 0);
      if (sum.is_exact()) {
        add_active(batches_[b], terms, sum);
      } else {
        lanes += terms;
      }
    }
    sum += total(lanes);
  }

  /// Calls `visit(faces)` for the batches in the active set.
  template <class Visit>
  [[gnu::flatten]] void for_each_batch(Visit&& visit) const {
    for (const std::int32_t b : active_list_) visit(batches_[b]);
  }

  /// Adds what the sum wants of elements that have `gradient(corner)` and `hessian(corner,
  /// corner)`.
  template <class Derivatives>
  static void add(const Faces& faces, const Derivatives& elements, Linearization& sum) {
    const std::array<Vec3Lanes, 3> gradient{elements.gradient(0), elements.gradient(1),
                                            elements.gradient(2)};
    if (sum.wanted == Wanted::gradient) return scatter(faces, gradient, sum);
    scatter(faces, gradient,
            {elements.hessian(0, 1), elements.hessian(1, 2), elements.hessian(2, 0)}, sum);
  }

  /// Appends elements that have `slopes(corner)`, `stress()` and `stiffness()`, as in `Constraint`.
  template <class Derivatives>
  static void append(const Faces& faces, const Derivatives& elements,
                     std::vector<Constraint>& list) {
    append_lanes(faces, {elements.slopes(0), elements.slopes(1), elements.slopes(2)},
                 elements.stress(), elements.stiffness(), list);
  }

  /// Appends every triangle, under a law `respond(faces, stretches)` that gives a
  /// `StretchResponse`.
  template <class Respond>
  void append_isotropic(std::span<const Vec3> x, Respond&& respond,
                        std::vector<Constraint>& list) const {
    for_each_batch([&](const Faces& faces) {
      const DeformationLanes f = faces.deformation(x);
      const Vec2Lanes stretch = f.stretches();
      append(faces, MembraneElement({faces.frame, f, stretch}, respond(faces, stretch), 0), list);
    });
  }

  /// Whether a lane's triangle has a corner in the active set.
  bool is_active(const Faces& faces, int lane) const {
    const auto& [a, b, c] = faces.corners;
    return active_.has_any(std::array{a[lane], b[lane], c[lane]});
  }

  const Model& model_;
  std::vector<Faces> batches_;
  /// The local triangle in each lane of each batch, without the spare lanes at the end.
  std::vector<LocalIndex> triangles_;

 private:
  static void append_lanes(const Faces& faces, const std::array<Mat3Lanes, 3>& slopes,
                           const Vec3Lanes& stress, const Mat3Lanes& stiffness,
                           std::vector<Constraint>& list);
  static void scatter(const Faces& faces, const std::array<Vec3Lanes, 3>& gradient,
                      Linearization& sum);
  static void scatter(const Faces& faces, const std::array<Vec3Lanes, 3>& gradient,
                      const std::array<Mat3Lanes, 3>& sides, Linearization& sum);

  /// Which triangles share a batch depends on the partition, so those outside the active set must
  /// not count.
  void add_active(const Faces& faces, const Lanes& terms, Sum& sum) const;

  /// Places in `triangles_`.
  std::vector<std::size_t> shrinking_;
  ActiveSet active_;
  Incidence incidence_;
  std::vector<std::int32_t> active_list_;
};

}  // namespace weft
