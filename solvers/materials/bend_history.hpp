#pragma once

#include <span>
#include <string>
#include <vector>

#include "framework/interfaces/energy.hpp"
#include "framework/model/state.hpp"
#include "solvers/materials/bend_friction.hpp"

namespace weft {

/// The viscosity, the friction and the creases of a bending model whose elements each have a
/// `Bend`: an angle, or three. With stiffness K, an element stores e . K e / 2, where e is its bend
/// less its crease.
template <class Bend>
class BendHistory {
 public:
  BendHistory(const Model& model, int cloth)
      : model_(model), fabric_(model.scene.cloths[cloth].fabric) {
    if (fabric_.bending_friction == 0) return;
    rubbing_.bending_young = fabric_.friction_moduli();
    excess_ = std::max(1.0, rubbing_.bending_young.weft / fabric_.bending_young.weft);
    law_ = {fabric_.bending_friction / fabric_.bending_stiffness(), fabric_.friction_curvature};
  }

  /// Adds the next element. Its history is kept in a triangle's entries, from number `entry` on.
  /// `area` turns its energy into a curvature, and `stiffness_of` gives its stiffness in any
  /// fabric.
  template <class StiffnessOf>
  void add(LocalIndex triangle, int entry, double area, StiffnessOf stiffness_of) {
    ++count_;
    const std::size_t place = 3 * static_cast<std::size_t>(triangle) + entry;
    if (law_.limit > 0) {
      frictions_.push_back(
          {.stiffness = stiffness_of(rubbing_), .scale = area * fabric_.bending_stiffness()});
      places_.push_back(place);
    }
    if (fabric_.yield_curvature == 0) return;
    const double yield_energy =
        area * fabric_.bending_stiffness() * fabric_.yield_curvature * fabric_.yield_curvature / 2;
    creases_.push_back({place, yield_energy, {}});
  }

  /// `for_each_bend(x, visit)` calls `visit(element, bend, stiffness)` for every element.
  template <class ForEach>
  void begin_step(const StepStart& start, ForEach&& for_each_bend) {
    for (const std::span<const double> stored = field(start.state); Crease & crease : creases_) {
      crease.bend = *reinterpret_cast<const Bend*>(&stored[crease.place]);
    }
    if (law_.limit > 0) {
      const auto [bends, held] = friction_fields(start.state);
      for (std::size_t e = 0; e < frictions_.size(); ++e) {
        frictions_[e].start = *reinterpret_cast<const Bend*>(&bends[places_[e]]);
        frictions_[e].held = *reinterpret_cast<const Bend*>(&held[places_[e]]);
      }
      is_rubbing_ = true;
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
    if (std::exchange(is_rubbing_, false)) {
      const std::array<std::span<double>, 2> stored = friction_fields(state);
      for_each_bend(state.x, [&](std::size_t e, const Bend& bend, const auto&) {
        *reinterpret_cast<Bend*>(&stored[0][places_[e]]) = bend;
        *reinterpret_cast<Bend*>(&stored[1][places_[e]]) = frictions_[e].at(law_, bend).held;
      });
    }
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
    const auto half_square = [&](const Bend& b) { return bend_product(b, stiffness * b) / 2; };
    return half_square(elastic(e, bend)) +
           (viscosity_ > 0 ? viscosity_ * half_square(bend - anchors_[e]) : 0) +
           (is_rubbing_ ? frictions_[e].at(law_, bend).energy : 0);
  }
  /// Returns an element's moment, which changes at most `gain` times as fast as its stiffness says.
  template <class Stiffness>
  Bend moment(std::size_t e, const Bend& bend, const Stiffness& stiffness) const {
    Bend strain = elastic(e, bend);
    if (viscosity_ > 0) strain += viscosity_ * (bend - anchors_[e]);
    return is_rubbing_
               ? stiffness * strain + frictions_[e].stiffness * frictions_[e].at(law_, bend).held
               : stiffness * strain;
  }
  double gain(std::size_t e, const Bend& bend) const {
    return 1 + viscosity_ + (is_rubbing_ ? excess_ * frictions_[e].at(law_, bend).gain : 0);
  }
  /// Returns the largest gain that any element can have.
  double gain() const { return fabric_.friction_gain() + viscosity_; }

 private:
  struct Crease {
    std::size_t place;
    double yield_energy;
    Bend bend;
  };

  /// They hold `BendFriction::start` and `held`, as the last accepted step has left them.
  std::array<std::span<double>, 2> friction_fields(State& state) const {
    return {state.field(model_, "bending.bend", State::Domain::triangle, 3),
            state.field(model_, "bending.friction", State::Domain::triangle, 3)};
  }
  Bend elastic(std::size_t e, const Bend& bend) const {
    return creases_.empty() ? bend : bend - creases_[e].bend;
  }
  std::span<double> field(State& state) const {
    return fabric_.yield_curvature > 0 ? state.field(model_, "crease", State::Domain::triangle, 3)
                                       : std::span<double>();
  }

  const Model& model_;
  const Fabric& fabric_;
  /// The same fabric with the moduli of its friction, which are at most `excess_` times its own.
  Fabric rubbing_ = fabric_;
  double excess_ = 1;
  std::size_t count_ = 0;
  std::vector<Crease> creases_;
  double viscosity_ = 0;
  std::vector<Bend> anchors_;
  typename BendFriction<Bend>::Law law_;
  std::vector<BendFriction<Bend>> frictions_;
  /// Where each element's friction is in its field.
  std::vector<std::size_t> places_;
  /// Friction acts only within a step, and stores no energy.
  bool is_rubbing_ = false;
};

}  // namespace weft
