#pragma once

#include <vector>

#include "framework/contact/element.hpp"
#include "framework/model/model.hpp"

namespace weft {

/// An `Element` on its way to another rank.
struct ForeignTriangle {
  TriangleId id = 0;
  std::array<VertexId, 3> vertices{};
  std::array<Address, 3> addresses{};
  std::uint8_t points = 0, edges = 0;
};

/// Collective. The triangles, with no vertex owned here, whose boxes may overlap one of `own`,
/// where either is fresh. Each rank publishes a few boxes around clusters of its elements, and
/// sends only to the ranks whose boxes it meets. `order` keeps the clusters between calls; clear it
/// to have them renewed.
std::vector<ForeignTriangle> exchange_triangles(const Model& model, const ElementGroup& own,
                                                std::vector<std::int32_t>& order);

}  // namespace weft
