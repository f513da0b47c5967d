#include "collision/responses/single_count.hpp"

#include <algorithm>
#include <optional>

namespace weft {
namespace {

bool have_one_law(const Surface& surface, const Contact& a, const Contact& b) {
  const LocalIndex u = a.pair.vertices[3], v = b.pair.vertices[3];
  return surface[u].vertex.object == surface[v].vertex.object &&
         a.range.distance == b.range.distance && surface[u].compression == surface[v].compression &&
         surface.thicknesses()[u].fabric == surface.thicknesses()[v].fabric;
}

/// The ends of the edge that holds the nearest point, which are equal at a corner. A point inside
/// the triangle has none.
std::optional<std::pair<LocalIndex, LocalIndex>> nearest_feature(const Contact& contact) {
  const auto& v = contact.pair.vertices;
  const auto& w = contact.closest.weights;
  if (w[1] != 0 && w[2] != 0 && w[3] != 0) return std::nullopt;
  return std::pair{w[1] != 0 ? v[1] : (w[2] != 0 ? v[2] : v[3]),
                   w[3] != 0 ? v[3] : (w[2] != 0 ? v[2] : v[1])};
}

}  // namespace

void SingleCount::count(const Surface& surface, std::span<const Contact> contacts,
                        std::span<const Vec3> x) {
  counts_.assign(contacts.size(), {});
  corrections_.clear();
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

SingleCount::Feature& SingleCount::feature(LocalIndex a, LocalIndex b) {
  if (a > b) std::swap(a, b);
  for (Feature& each : features_) {
    if (each.a == a && each.b == b) return each;
  }
  return features_.emplace_back(Feature{a, b});
}

void SingleCount::list_features(std::span<const Contact> contacts) {
  features_.clear();
  for (const std::int32_t c : group_) {
    const auto& v = contacts[c].pair.vertices;
    for (int k = 1; k <= 3; ++k) {
      ++feature(v[k], v[k]).triangles;
      ++feature(v[k], v[k % 3 + 1]).triangles;
    }
  }
  for (Feature& each : features_) each.times = 1 - each.triangles;
  for (const Feature& edge : features_) {
    if (edge.a == edge.b || edge.times == 0) continue;
    feature(edge.a, edge.a).times -= edge.times;
    feature(edge.b, edge.b).times -= edge.times;
  }
}

void SingleCount::count_group(const Surface& surface, std::span<const Contact> contacts,
                              std::span<const Vec3> x) {
  if (group_.size() == 1) {
    counts_[group_[0]].is_at_rim = nearest_feature(contacts[group_[0]]).has_value();
    return;
  }
  list_features(contacts);
  for (const std::int32_t c : group_) {
    if (const auto ends = nearest_feature(contacts[c])) {
      const Feature& nearest = feature(ends->first, ends->second);
      counts_[c].is_at_rim = nearest.times == 0;
    }
  }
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
  for (Feature& edge : features_) {
    if (edge.a == edge.b || edge.times == 0) continue;
    const auto v = in_id_order(edge);
    const auto weights = closest_on(v).weights;
    if (weights[1] != 0 && weights[2] != 0) continue;
    const LocalIndex end = weights[1] != 0 ? v[1] : v[2];
    feature(end, end).times += std::exchange(edge.times, 0);
  }
  for (const std::int32_t c : group_) {
    if (const auto ends = nearest_feature(contacts[c])) ++feature(ends->first, ends->second).times;
  }
  for (const std::int32_t c : group_) {
    if (const auto ends = nearest_feature(contacts[c]))
      counts_[c].times =
          static_cast<std::int16_t>(std::exchange(feature(ends->first, ends->second).times, 0));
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
