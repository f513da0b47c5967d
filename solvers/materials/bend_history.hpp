#pragma once

#include <span>
#include <string>
#include <vector>

#include "framework/interfaces/energy.hpp"
#include "framework/model/state.hpp"

namespace weft {

/// The viscosity and the creases of a bending model whose elements each have a `Bend`: an angle, or
/// three. With stiffness K, an element stores e . K e / 2, where e is its bend less its crease.
template <class Bend>
class BendHistory {
 public:
  BendHistory(const Model& model, int cloth)
      : model_(model), fabric_(model.scene.cloths[cloth].fabric) {}

  /// Adds the next element. Its crease is kept in a triangle's entries, from number `entry` on.
  /// `area` turns its energy into a curvature.
  void add(LocalIndex triangle, int entry, double area) {
    ++count_;
    if (fabric_.yield_curvature == 0) return;
    const double yield_energy =
        area * fabric_.bending_stiffness() * fabric_.yield_curvature * fabric_.yield_curvature / 2;
    creases_.push_back({3 * static_cast<std::size_t>(triangle) + entry, yield_energy, {}});
  }

  /// `for_each_bend(x, visit)` calls `visit(element, bend, stiffness)` for every element.
  template <class ForEach>
  void begin_step(const StepStart& start, ForEach&& for_each_bend) {
    for (const std::span<const double> stored = field(start.state); Crease & crease : creases_) {
      crease.bend = *reinterpret_cast<const Bend*>(&stored[crease.place]);
    }
    viscosity_ = fabric_.damping * start.rate;
    if (viscosity_ == 0) return;
    anchors_.assign(count_, Bend{});
    for (const StepStart::Past& past : start.past) {
      for_each_bend(past.x, [&](std::size_t e, const Bend& bend, const auto&) {
        anchors_[e] += past.weight * bend;
      });
    }
  }

  /// Bends past the yield curvature are scaled back to it, and the rest becomes crease.
  template <class ForEach>
  void end_step(State& state, ForEach&& for_each_bend) {
    viscosity_ = 0;
    if (fabric_.yield_curvature == 0) return;
    const std::span<double> stored = field(state);
    for_each_bend(state.x, [&](std::size_t e, const Bend& bend, const auto& stiffness) {
      Crease& crease = creases_[e];
      const double stored_energy = energy(e, bend, stiffness);
      if (stored_energy > crease.yield_energy)
        crease.bend += (1 - std::sqrt(crease.yield_energy / stored_energy)) * (bend - crease.bend);
      *reinterpret_cast<Bend*>(&stored[crease.place]) = crease.bend;
    });
  }

  template <class Stiffness>
  double energy(std::size_t e, const Bend& bend, const Stiffness& stiffness) const {
    const auto half_square = [&](const Bend& b) { return product(b, stiffness * b) / 2; };
    return half_square(elastic(e, bend)) +
           (viscosity_ > 0 ? viscosity_ * half_square(bend - anchors_[e]) : 0);
  }
  /// The moment is the stiffness times this, and changes `gain` times as fast as the bend.
  Bend strain(std::size_t e, const Bend& bend) const {
    return viscosity_ > 0 ? elastic(e, bend) + viscosity_ * (bend - anchors_[e]) : elastic(e, bend);
  }
  double gain() const { return 1 + viscosity_; }

 private:
  struct Crease {
    std::size_t place;
    double yield_energy;
    Bend bend;
  };

  static double product(double a, double b) { return a * b; }
  static double product(const Vec3& a, const Vec3& b) { return dot(a, b); }
  Bend elastic(std::size_t e, const Bend& bend) const {
    return creases_.empty() ? bend : bend - creases_[e].bend;
  }
  std::span<double> field(State& state) const {
    return fabric_.yield_curvature > 0 ? state.field(model_, "crease", State::Domain::triangle, 3)
                                       : std::span<double>();
  }

  const Model& model_;
  const Fabric& fabric_;
  std::size_t count_ = 0;
  std::vector<Crease> creases_;
  double viscosity_ = 0;
  std::vector<Bend> anchors_;
};

}  // namespace weft
