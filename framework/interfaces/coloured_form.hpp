#pragma once

#include <span>

#include "framework/algebra/linearization.hpp"

namespace weft {

/// A second interface for an `Energy`, through which an integrator that `needs_colours` gets the
/// derivatives at the vertices of one colour, for the cost of their elements alone. Such an
/// integrator evaluates an energy without it as a whole, for each colour.
class ColouredForm {
 public:
  virtual ~ColouredForm() = default;

  /// Adds the gradient and the diagonal block at each owned vertex that has this colour in
  /// `Model::colouring`. The sum has a row for each of those vertices alone, as in its `rows`.
  virtual void linearize_colour(int colour, std::span<const Vec3> x, Linearization& sum) = 0;
};

}  // namespace weft
