#pragma once

#include <vector>

namespace weft {

/// Makes room in a list whose items are no longer needed. If it must grow, it first lets go of the
/// old room, so that the two are never held at once.
template <class Item>
void reserve_for_refill(std::vector<Item>& list, std::size_t count) {
  if (count <= list.capacity()) return;
  list = std::vector<Item>();
  list.reserve(2 * count);  // pages that are never touched cost nothing
}

}  // namespace weft
