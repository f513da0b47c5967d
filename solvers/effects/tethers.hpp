#pragma once

#include <array>
#include <span>
#include <vector>

#include "framework/interfaces/assembler.hpp"
#include "framework/interfaces/constraints.hpp"

namespace weft {

/// A spring of no length, from a vertex to a point.
struct Tether {
  std::array<LocalIndex, 1> vertices;
  double stiffness;
  Vec3 target = {};

  double value(std::span<const Vec3> x) const {
    return stiffness / 2 * squared_norm(x[vertices[0]] - target);
  }
  auto derivatives(std::span<const Vec3> x, const Linearization& /*request*/) const {
    return ElementDerivatives{std::array{stiffness * (x[vertices[0]] - target)},
                              [this](int, int) { return Mat3::identity(stiffness); }};
  }
};

/// The energy of such springs. A derived class adds them, and moves their targets.
class Tethers : public Assembler<Tether>, public ConstraintForm {
 public:
  void list_constraints(std::span<const Vec3> x, std::vector<Constraint>& list) final {
    for (const auto& [vertices, stiffness, target] : elements_)
      list.push_back({1,
                      {vertices[0]},
                      {Mat3::identity()},
                      stiffness * (x[vertices[0]] - target),
                      Mat3::identity(stiffness)});
  }

 protected:
  Tethers(const Model& model, std::string name) : Assembler(model, std::move(name)) {}
};

}  // namespace weft
