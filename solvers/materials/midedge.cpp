#include "solvers/materials/curvature_energy.hpp"

namespace weft {
namespace {

/// Grinspun, Gingold, Reisman and Zorin (2006). For small deflections it is Morley's element.
class Midedge final : public SimpleMaterial<Bending, CurvatureEnergy<MidNormal::solved>> {
 public:
  bool uses_edges() const override { return true; }
};

const Registration<Bending, Midedge> entry{
    "midedge", "Solves for a normal on each edge as well. Converges on any mesh."};

}  // namespace
}  // namespace weft
