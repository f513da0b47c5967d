#include "framework/model/selection.hpp"

#include <fmt/format.h>

namespace weft {

void require_selected(const Comm& comm, const Selection& selection, VertexId vertex_count,
                      bool found, const std::string& what, const Box& extent) {
  const auto* list = std::get_if<std::vector<VertexId>>(&selection.region);
  if (list != nullptr && !list->empty() && list->back() >= vertex_count) {
    throw Refusal(fmt::format("{}: there is no vertex {}; give numbers from 0 to {}",
                              selection.place, list->back(), vertex_count - 1));
  }
  if (comm.any(found)) return;
  const auto [low, high] = box_over_ranks(comm, extent);
  throw Refusal(
      fmt::format("{}: this selects no {}; before placement the cloth spans [{:.4g}, {:.4g}, "
                  "{:.4g}] to [{:.4g}, {:.4g}, {:.4g}], so move or widen the selection",
                  selection.place, what, low.x, low.y, low.z, high.x, high.y, high.z));
}

Box box_over_ranks(const Comm& comm, const Box& mine) {
  std::array bounds{-mine.low.x, -mine.low.y, -mine.low.z, mine.high.x, mine.high.y, mine.high.z};
  comm.max_each(bounds);
  return {{-bounds[0], -bounds[1], -bounds[2]}, {bounds[3], bounds[4], bounds[5]}};
}

}  // namespace weft
