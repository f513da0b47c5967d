
#include "solvers/materials/relaxed_stretch.hpp"

namespace weft {
namespace {

// Below this stretch, the folds that a triangle stands for lie against each other. They then resist
// with this share of the fabric's stiffness, which keeps the triangle from collapsing.
constexpr double packed_stretch = 0.5, packed_share = 0.05;

/// Tension-field theory: no compression, until the cloth has shortened to half its length.
struct TensionFieldLaw {
  StretchResponse operator()(const Vec2Lanes& stretch, Lanes stiffness, double poisson) const {
    const Lanes k = packed_share * stiffness, a = min(stretch.x - packed_stretch, 0),
                b = min(stretch.y - packed_stretch, 0);
    const StretchResponse packed{
        k * (a * a + b * b) / 2,
        {k * a, k * b},
        choose(a < 0, k, 0),
        0,
        choose(b < 0, k, 0),
        choose(a < 0, k, choose(b < 0, -k * b / (stretch.x - stretch.y), 0))};
    return packed + relaxed_stretch(stretch, stiffness, poisson);
  }
};

const Registration<Membrane, SimpleMaterial<Membrane, RelaxedMembrane<TensionFieldLaw>>> entry{
    "tension-field",
    "Isotropic, and bears no compression, so that a coarse mesh shortens where cloth would "
    "wrinkle."};

}  // namespace
}  // namespace weft
