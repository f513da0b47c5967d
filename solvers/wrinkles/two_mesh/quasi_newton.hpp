#pragma once

#include <deque>
#include <functional>

#include "framework/model/state.hpp"

namespace weft {

/// The BFGS approximation of an inverse Hessian over the owned vertices of a model, by Nocedal's
/// two loops (1980). It keeps two fields for each move that it learns. Its functions are
/// collective.
class QuasiNewton {
 public:
  /// Multiplies a field, in place, by a first approximation of the inverse.
  using Inverse = std::function<void(VertexField&)>;

  explicit QuasiNewton(const Model& model) : model_(model) {}

  double product(std::span<const Vec3> a, std::span<const Vec3> b) const;

  /// Learns that a move has changed the gradient. It ignores one along which the energy is concave.
  void learn(VertexField move, VertexField change);

  /// Returns the move that would remove a gradient.
  VertexField move_for(const VertexField& gradient, const Inverse& first_guess) const;

 private:
  struct Lesson {
    VertexField move, change;
    double curvature;
  };

  const Model& model_;
  /// The latest comes first.
  std::deque<Lesson> lessons_;
};

}  // namespace weft
