#pragma once

#include "analysis/compare/shape.hpp"

namespace weft {

/// Returns each triangle's largest absolute principal curvature in 1/m.
///
/// It follows from a normal at the middle of each edge. Those normals turn about their edges until
/// the squared curvature is least (Grinspun, Gingold, Reisman and Zorin 2006). The result therefore
/// converges on irregular meshes too, and keeps more of a short wave than vertex normals would.
std::vector<double> curvatures_of(const Shape& shape);

}  // namespace weft
