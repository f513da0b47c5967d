#include "framework/mesh/front_order.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace weft {
namespace {

LocalIndex bandwidth(const std::vector<VertexLink>& links, const std::vector<LocalIndex>& numbers) {
  LocalIndex widest = 0;
  for (const auto& [a, b] : links) widest = std::max(widest, std::abs(numbers[a] - numbers[b]));
  return widest;
}

}  // namespace

std::vector<LocalIndex> number_in_fronts(LocalIndex count, std::vector<VertexLink> links) {
  const std::size_t given = links.size();
  links.reserve(2 * given);
  for (std::size_t k = 0; k < given; ++k) links.emplace_back(links[k].second, links[k].first);
  std::ranges::sort(links);

  std::vector<LocalIndex> order, numbers(count, no_index);
  const auto reach = [&](LocalIndex v) {
    if (numbers[v] != no_index) return;
    numbers[v] = static_cast<LocalIndex>(order.size());
    order.push_back(v);
  };
  for (LocalIndex seed = 0, next = 0; seed < count; ++seed) {
    for (reach(seed); next < std::ssize(order); ++next) {
      for (const VertexLink& link :
           std::ranges::equal_range(links, order[next], {}, &VertexLink::first))
        reach(link.second);
    }
  }

  // The old order suits loops over the triangles better, so the new one must be clearly narrower.
  std::vector<LocalIndex> old_numbers(count);
  std::iota(old_numbers.begin(), old_numbers.end(), 0);
  return bandwidth(links, numbers) < bandwidth(links, old_numbers) / 2 ? numbers : old_numbers;
}

}  // namespace weft
