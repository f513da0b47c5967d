#pragma once

#include "framework/algebra/incidence.hpp"
#include "framework/core/lanes.hpp"
#include "framework/interfaces/coloured_form.hpp"
#include "framework/interfaces/projection.hpp"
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
/// cloth that can deform. No shift of a triangle may change it, nor the order of its corners.
///
/// The triangles are in order of id. If the model has a colouring, those with the same colours are
/// brought together, in an order that still follows from the ids, and each has its corners in order
/// of colour. A colour then mostly needs one corner of a whole batch.
class FaceEnergy : public Energy, public BatchedConstraints, public ColouredForm {
 public:
  void declare(HessianPattern& pattern) final;
  void locate(const Linearization& storage) final;
  /// An override must call it.
  void narrow(const ActiveSet& active) override;
  /// Brings the rest shapes of shrinking triangles up to date. An override must call it.
  void begin_step(const StepStart& start) override;
  void linearize_colour(int colour, std::span<const Vec3> x, Linearization& sum) final;
  void count_constraints(std::span<const Vec3> x, std::span<double> counts) override;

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
  void add(const Faces& faces, const Derivatives& elements, Linearization& sum) const {
    if (colour_ >= 0) [[unlikely]]
      return add_at_colour(faces, elements, sum);
    const std::array<Vec3Lanes, 3> gradient{elements.gradient(0), elements.gradient(1),
                                            elements.gradient(2)};
    if (sum.wanted == Wanted::gradient) return scatter(faces, gradient, sum);
    scatter(faces, gradient,
            {elements.hessian(0, 1), elements.hessian(1, 2), elements.hessian(2, 0)}, sum);
  }

  /// Projects elements that have `slopes(corner)`, `stress()` and `stiffness()`, as in
  /// `Constraint`.
  template <class Derivatives>
  static void project_elements(const Faces& faces, const Derivatives& elements,
                               Projection& projection) {
    projection.project(faces.corners, {elements.slopes(0), elements.slopes(1), elements.slopes(2)},
                       elements.stress(), elements.stiffness());
  }

  /// Projects every triangle, under a law `respond(faces, stretches)` that gives a
  /// `StretchResponse`.
  template <class Respond>
  void project_isotropic(std::span<const Vec3> x, Respond&& respond, Projection& projection) const {
    for_each_batch([&](const Faces& faces) {
      const DeformationLanes f = faces.deformation(x);
      const Vec2Lanes stretch = f.stretches();
      const StretchResponse response = respond(faces, stretch);
      if (any(response.curvature11 > 0))
        project_elements(faces, MembraneElement({faces.frame, f, stretch}, response, 0),
                         projection);
    });
  }

  /// Counts the triangles in some lanes, for `count_constraints`.
  static void count(const Faces& faces, Lanes::Mask acts, std::span<double> counts);

  /// Whether a lane's triangle has a corner in the active set.
  bool is_active(const Faces& faces, int lane) const {
    const auto& [a, b, c] = faces.corners;
    return active_.has_any(std::array{a[lane], b[lane], c[lane]});
  }
  /// Whether all of its corners are in that set.
  bool is_within_active_set(const Faces& faces, int lane) const {
    return std::ranges::all_of(faces.corners,
                               [&](const IndexLanes& corner) { return active_.has(corner[lane]); });
  }

  const Model& model_;
  std::vector<Faces> batches_;
  /// The local triangle in each lane of each batch, without the spare lanes at the end.
  std::vector<LocalIndex> triangles_;

 private:
  /// The colours of a batch's corners, and their rows among the vertices of their colour. Spare
  /// lanes and other ranks' vertices have the colour -1.
  struct ColouredCorners {
    std::array<std::array<std::int16_t, Lanes::width>, 3> colours;
    std::array<IndexLanes, 3> rows;
  };

  template <class Derivatives>
  void add_at_colour(const Faces& faces, const Derivatives& elements, Linearization& sum) const {
    std::array<Vec3Lanes, 3> gradient;
    std::array<Mat3Lanes, 3> blocks;
    const ColouredCorners& coloured = coloured_[&faces - batches_.data()];
    unsigned corners = 0;
    for (int k = 0; k < 3; ++k) {
      for (const int colour : coloured.colours[k]) corners |= (colour == colour_ ? 1U : 0U) << k;
    }
    for_each_bit(corners, [&](int k) {
      gradient[k] = elements.gradient(k);
      blocks[k] = elements.hessian(k, k);
    });
    scatter_colour(coloured, corners, gradient, blocks, sum);
  }
  void scatter_colour(const ColouredCorners& coloured, unsigned corners,
                      const std::array<Vec3Lanes, 3>& gradient,
                      const std::array<Mat3Lanes, 3>& blocks, Linearization& sum) const;
  void list_colours();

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
  std::vector<ColouredCorners> coloured_;
  /// For each colour, the batches that have an owned vertex of it.
  std::vector<std::vector<std::int32_t>> of_colour_;
  /// The colour that is being linearised, or -1.
  int colour_ = -1;
};

}  // namespace weft
