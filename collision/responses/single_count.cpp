#include "collision/responses/single_count.hpp"

#include <algorithm>
#include <utility>

namespace weft {
namespace {

bool have_one_law(const Surface& surface, const Contact& a, const Contact& b) {
  const LocalIndex u = a.pair.vertices[3], v = b.pair.vertices[3];
  return surface[u].vertex.object == surface[v].vertex.object &&
         a.range.distance == b.range.distance && surface[u].compression == surface[v].compression &&
         surface.thicknesses()[u].fabric == surface.thicknesses()[v].fabric;
}

bool is_inside(const Contact& contact) {
  const auto& w = contact.closest.weights;
  return w[1] != 0 && w[2] != 0 && w[3] != 0;
}

}  // namespace

void SingleCount::count(const Surface& surface, std::span<const Contact> contacts,
                        std::span<const Vec3> x) {
  counts_.assign(contacts.size(), {});
  corrections_.clear();
  places_.resize(x.size());
  std::vector<std::int32_t> left;
  for (std::int32_t next = 0; next < std::ssize(contacts);) {
    const LocalIndex point = contacts[next].pair.vertices[0];
    left.clear();
    for (; next < std::ssize(contacts) && contacts[next].pair.vertices[0] == point; ++next) {
      if (contacts[next].pair.kind == PairKind::point_triangle && surface[point].area > 0)
        left.push_back(next);
    }
    const std::size_t known = corrections_.size();
    while (!left.empty()) {
      group_.clear();
      std::erase_if(left, [&, &first = contacts[left.front()]](std::int32_t c) {
        if (!have_one_law(surface, first, contacts[c])) return false;
        group_.push_back(c);
        return true;
      });
      count_group(surface, contacts, x);
    }
    std::ranges::sort(std::span(corrections_).subspan(known), {}, [&](const Correction& each) {
      return std::tuple(surface[each.vertices[1]].vertex.id, surface[each.vertices[2]].vertex.id,
                        contacts[each.like].range.distance);
    });
  }
}

inline std::int32_t SingleCount::corner(LocalIndex vertex) {
  std::uint32_t& place = places_[vertex];
  if (place >= features_.size() || features_[place].a != vertex || features_[place].b != vertex) {
    place = static_cast<std::uint32_t>(features_.size());
    features_.push_back({vertex, vertex});
  }
  return static_cast<std::int32_t>(place);
}

inline std::int32_t SingleCount::edge(std::int32_t from, std::int32_t to) {
  if (from > to) std::swap(from, to);
  for (std::int32_t e = features_[from].next; e >= 0; e = features_[e].next) {
    if (features_[e].second_end == to) return e;
  }
  const auto added = static_cast<std::int32_t>(features_.size());
  features_.push_back(
      {features_[from].a, features_[to].a, from, to, std::exchange(features_[from].next, added)});
  return added;
}

void SingleCount::list_features(std::span<const Contact> contacts) {
  features_.clear();
  nearest_.clear();
  for (const std::int32_t c : group_) {
    const auto& v = contacts[c].pair.vertices;
    const auto& w = contacts[c].closest.weights;
    const std::array corners{corner(v[1]), corner(v[2]), corner(v[3])};
    const std::array sides{edge(corners[0], corners[1]), edge(corners[1], corners[2]),
                           edge(corners[2], corners[0])};
    for (int k = 0; k < 3; ++k) {
      --features_[corners[k]].times;
      --features_[sides[k]].times;
    }
    const std::array by_weights{corners[2], corners[0], corners[1], sides[0],
                                corners[2], sides[2],   sides[1],   -1};
    nearest_.push_back(by_weights[(w[1] != 0 ? 1 : 0) + (w[2] != 0 ? 2 : 0) + (w[3] != 0 ? 4 : 0)]);
  }
  for (const Feature& each : features_) {
    if (each.a == each.b) continue;
    features_[each.first_end].times -= each.times;
    features_[each.second_end].times -= each.times;
  }
}

void SingleCount::count_group(const Surface& surface, std::span<const Contact> contacts,
                              std::span<const Vec3> x) {
  if (group_.size() == 1) {
    counts_[group_[0]].is_at_rim = !is_inside(contacts[group_[0]]);
    return;
  }
  list_features(contacts);
  for (std::size_t k = 0; k < group_.size(); ++k)
    counts_[group_[k]].is_at_rim = nearest_[k] >= 0 && features_[nearest_[k]].times == 0;
  // Each term passes to the lowest feature that holds its nearest point.
  const LocalIndex point = contacts[group_[0]].pair.vertices[0];
  const auto in_id_order = [&](const Feature& each) {
    return surface[each.a].vertex.id <= surface[each.b].vertex.id
               ? std::array{point, each.a, each.b, each.b}
               : std::array{point, each.b, each.a, each.a};
  };
  const auto closest_on = [&](const std::array<LocalIndex, 4>& v) {
    return point_edge(x[point], x[v[1]], x[v[2]]);
  };
  for (Feature& side : features_) {
    if (side.a == side.b || side.times == 0) continue;
    const auto v = in_id_order(side);
    const auto weights = closest_on(v).weights;
    if (weights[1] != 0 && weights[2] != 0) continue;
    const LocalIndex end = weights[1] != 0 ? v[1] : v[2];
    features_[end == side.a ? side.first_end : side.second_end].times +=
        std::exchange(side.times, 0);
  }
  for (const std::int32_t place : nearest_) {
    if (place >= 0) ++features_[place].times;
  }
  for (std::size_t k = 0; k < group_.size(); ++k) {
    if (nearest_[k] >= 0)
      counts_[group_[k]].times =
          static_cast<std::int16_t>(std::exchange(features_[nearest_[k]].times, 0));
  }
  for (const Feature& each : features_) {
    if (each.times == 0) continue;
    const auto v = in_id_order(each);
    const Closest nearest = closest_on(v);
    if (norm(nearest.separation) < contacts[group_[0]].range.reach())
      corrections_.push_back({group_[0], each.times, v, nearest});
  }
}

}  // namespace weft
