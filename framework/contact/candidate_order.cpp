#include "framework/contact/candidate_order.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "framework/contact/pair_history.hpp"

namespace weft {
namespace {

/// A candidate, with as many of the leading bits of its ids as nearly always decide its place.
struct SortKey {
  std::uint64_t bits;
  std::int32_t candidate;
};

/// Sorts by the lowest `width` bits, a digit at a time. A sort by comparisons takes several times
/// as long, since the processor cannot predict them.
void radix_sort(std::vector<SortKey>& keys, int width) {
  const int widest_digit = std::clamp(static_cast<int>(std::bit_width(keys.size())) - 1, 4, 11),
            passes = (width + widest_digit - 1) / widest_digit,
            digit_width = (width + passes - 1) / passes;
  std::vector<SortKey> dealt(keys.size());
  std::vector<std::int32_t> places(std::size_t{1} << digit_width);
  for (int shift = 0; shift < width; shift += digit_width, keys.swap(dealt)) {
    const auto digit = [shift, mask = places.size() - 1](const SortKey& key) {
      return key.bits >> shift & mask;
    };
    std::ranges::fill(places, 0);
    for (const SortKey& key : keys) ++places[digit(key)];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0);
    for (const SortKey& key : keys) dealt[places[digit(key)]++] = key;
  }
}

}  // namespace

void sort_by_key(const Surface& surface, std::span<const Candidate> candidates,
                 std::span<std::int32_t> numbers) {
  if (numbers.size() < 2) return;
  const auto id_of = [&](LocalIndex v) { return static_cast<std::uint64_t>(surface[v].vertex.id); };
  std::uint64_t id_count = 1;
  for (const Object& object : surface.model().objects)
    id_count = std::max<std::uint64_t>(id_count, object.first_vertex + object.vertex_count);
  const int id_width = static_cast<int>(std::bit_width(id_count)),
            used = std::min(3, 64 / id_width);
  std::vector<SortKey> keys(numbers.size());
  std::ranges::transform(numbers, keys.begin(), [&](std::int32_t c) {
    std::uint64_t bits = 0;
    for (int k = 0; k < used; ++k) bits = bits << id_width | id_of(candidates[c].pair.vertices[k]);
    return SortKey{bits, c};
  });
  radix_sort(keys, used * id_width);
  std::ranges::transform(keys, numbers.begin(), &SortKey::candidate);
  for (std::size_t first = 0, end = 1; end <= keys.size(); ++end) {
    if (end < keys.size() && keys[end].bits == keys[first].bits) continue;
    if (end - first > 1)
      std::ranges::sort(numbers.subspan(first, end - first), PairOrder{surface},
                        [&](std::int32_t c) -> const ContactPair& { return candidates[c].pair; });
    first = end;
  }
}

}  // namespace weft
