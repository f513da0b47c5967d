#pragma once

#include <span>
#include <vector>

#include "framework/algebra/incidence.hpp"
#include "framework/algebra/linearization.hpp"
#include "framework/interfaces/projection.hpp"
#include "framework/model/model.hpp"

namespace weft {

/// The hinge angles that triangles need, each measured once for both of its triangles. It is always
/// measured from the lower one, so that it has the same bits on every rank.
class SharedHinges {
 public:
  /// A hinge as one of its triangles sees it. At the rim it is number 0, whose bend is always 0.
  struct Use {
    std::int32_t number = 0;
    /// -1 if the lower triangle is wound the other way.
    float sign = 1;
  };
  using Uses = std::array<Use, 3>;

  explicit SharedHinges(const Model& model);

  /// Registers the hinge on the side from corner k of triangle t to the next.
  Use add(LocalIndex t, int k);

  /// Packs the hinges into batches. Call it after the last `add`.
  void finish() {
    numbers_ = decltype(numbers_)();
    batches_.shrink_to_fit();
  }

  /// Lists the patches that have a hinge in the active set, and from now on looks after theirs
  /// alone.
  template <class Patch>
  void narrow(const ActiveSet& active, const std::vector<Patch>& patches,
              std::vector<std::int32_t>& listed) {
    active_ = active;
    is_measured_ = false;
    incidence_.select(
        active, patches.size(), [&](std::size_t e) { return vertices_of(patches[e].hinges); },
        listed);
    std::vector<std::uint8_t> needed(batches_.size());
    for (const std::int32_t e : listed) {
      for (const Use& use : patches[e].hinges) needed[use.number / Lanes::width] = 1;
    }
    shortlist(active_list_, batches_.size(),
              [&](std::size_t b) { return b > 0 && needed[b] != 0; });
  }

  /// Measures the angles, and sets the moments to zero.
  void measure(std::span<const Vec3> x);
  /// The last angle measured, less the rest angle.
  double bend(const Use& use) const { return use.sign * bends_[use.number]; }
  void add_moment(const Use& use, double moment) { moments_[use.number] += use.sign * moment; }
  /// Adds each angle's gradient, times its moment.
  void add_gradient(std::span<const Vec3> x, Linearization& sum) const;

  /// These make each hinge one of `BatchedConstraints`, with its moment and its stiffness.
  void clear_stiffnesses() { stiffnesses_.assign(Lanes::width * batches_.size(), 0); }
  void add_stiffness(const Use& use, double stiffness) { stiffnesses_[use.number] += stiffness; }
  void count(std::span<double> counts) const;
  void project(std::span<const Vec3> x, Projection& projection) const;

 private:
  /// Spare lanes repeat a hinge, and no triangle uses them.
  struct Batch {
    Lanes rest_angle = 0;
    std::array<IndexLanes, 4> vertices{};
  };

  std::array<LocalIndex, 12> vertices_of(const Uses& uses) const;
  /// Notes the positions, and says whether they are new.
  bool has_moved(std::span<const Vec3> x);

  const Model& model_;
  /// By lower triangle and side, or 0.
  std::vector<std::array<std::int32_t, 3>> numbers_;
  /// The first stands for the rim.
  std::vector<Batch> batches_;
  std::int32_t count_ = Lanes::width;
  ActiveSet active_;
  Incidence incidence_;
  std::vector<std::int32_t> active_list_;
  std::vector<double> bends_, moments_, stiffnesses_;
  /// The active vertices' positions at the last measurement. An iteration asks several times about
  /// the same.
  std::vector<Vec3> measured_at_;
  bool is_measured_ = false;
};

}  // namespace weft
