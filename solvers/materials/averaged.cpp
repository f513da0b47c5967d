#include "solvers/materials/curvature_energy.hpp"

namespace weft {
namespace {

const Registration<Bending, SimpleMaterial<Bending, CurvatureEnergy<MidNormal::averaged>>> entry{
    "averaged", "A curvature in each triangle, from its three hinges. Converges on grids."};

}  // namespace
}  // namespace weft
