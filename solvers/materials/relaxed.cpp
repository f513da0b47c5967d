#include "solvers/materials/curvature_energy.hpp"

namespace weft {
namespace {

const Registration<Bending, SimpleMaterial<Bending, CurvatureEnergy<MidNormal::relaxed>>> entry{
    "relaxed",
    "Relaxes a normal on each edge between Newton's iterations. Converges on any mesh, at about "
    "the "
    "cost of averaged."};

}  // namespace
}  // namespace weft
