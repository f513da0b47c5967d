#include "framework/contact/near_pairs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "framework/core/text.hpp"

namespace weft {
namespace {

// The tube's radius, over the spacing of the mesh. A wider one lasts longer, but holds more pairs.
constexpr double padding = 0.15;

/// Covers rounding to single precision.
constexpr double rounding_margin = 1 + 1e-6;

template <class Value>
auto sum_over_sides(const ContactPair& pair, Value&& value) {
  const auto [a, b, c, d] = pair.vertices;
  const auto far = std::max(value(c), value(d));
  return pair.kind == PairKind::edge_edge ? std::max(value(a), value(b)) + far
                                          : value(a) + std::max(value(b), far);
}

/// From the middle of the second primitive to that of the first, times some length.
Vec3 between_middles(PairKind kind, const PairPoints& x) {
  return kind == PairKind::edge_edge ? x[0] + x[1] - x[2] - x[3] : 3 * x[0] - x[1] - x[2] - x[3];
}

}  // namespace

NearPairs::NearPairs(const Model& model, Detector& detector, Profile& profile)
    : model_(model), detector_(detector), profile_(profile), surface_(model) {}

const std::vector<Contact>& NearPairs::contacts(std::span<const Vec3> x) {
  const bool same = contacts_are_of_x_ && std::equal(x.begin(), x.end(), x_.begin());
  if (!model_.comm.any(!same)) return contacts_;
  along(x, {});
  const auto timer = profile_.time(Phase::contact);
  contacts_.clear();
  for (const ContactPair& pair : near_) {
    const Closest nearest = closest(pair.kind, pair.points(x_));
    const PairRange range = range_of(surface_, pair);
    const double distance2 = squared_norm(nearest.separation);
    if (distance2 <= range.reach() * range.reach())
      contacts_.push_back({pair, nearest, std::sqrt(distance2), range});
  }
  sort_contacts();
  contacts_are_of_x_ = true;
  return contacts_;
}

const std::vector<ContactPair>& NearPairs::along(std::span<const Vec3> x,
                                                 std::span<const Vec3> move) {
  const auto timer = profile_.time(Phase::detection);
  contacts_are_of_x_ = false;
  x_.assign(x.begin(), x.end());
  move_.assign(move.begin(), move.end());
  surface_.extend(x_);
  if (!move.empty()) surface_.extend(move_);
  move_.resize(x_.size());
  if (origin_.empty() || !measure_straying()) detect();
  near_.clear();
  for (const auto& [pair, slack] : candidates_) {
    if (slack <= sum_over_sides(pair, [&](LocalIndex v) { return straying_[v]; }))
      near_.push_back(pair);
  }
  return near_;
}

void NearPairs::tidy() {
  if (!surface_.has_idle_guests()) return;
  surface_.dismiss_guests();
  origin_.clear();
  contacts_are_of_x_ = false;
}

bool NearPairs::counts(const ContactPair& pair) const {
  // Obstacles have the highest ids, so the lowest is always cloth.
  return model_.mesh.owns(
      std::ranges::min(pair.vertices, {}, [&](LocalIndex v) { return surface_[v].vertex.id; }));
}

/// Whether both ends of the move are in the tube, and so all of it is.
bool NearPairs::measure_straying() {
  std::array<double, 3> sums{};
  for (LocalIndex v = 0; v < model_.owned_count(); ++v) {
    sums[0] += squared_norm(path_[v]);
    sums[1] += dot(path_[v], x_[v] - origin_[v]);
    sums[2] += dot(path_[v], move_[v]);
  }
  model_.comm.sum_each(sums);
  const auto progress = [&](double along) {
    return sums[0] > 0 ? std::clamp(along / sums[0], 0.0, 1.0) : 1.0;
  };
  const double from = progress(sums[1]), to = progress(sums[1] + sums[2]);
  bool outside = false;
  for (LocalIndex v = 0; v < std::ssize(x_); ++v) {
    const Vec3 start = x_[v] - origin_[v];
    const double away = std::sqrt(std::max(squared_norm(start - from * path_[v]),
                                           squared_norm(start + move_[v] - to * path_[v])));
    outside |= away > padding * surface_[v].spacing;
    straying_[v] = static_cast<float>(away * rounding_margin + 1e-12);
  }
  return !model_.comm.any(outside);
}

void NearPairs::detect() {
  surface_.sweep(x_, move_, padding);
  origin_ = x_;
  path_ = move_;
  straying_.assign(x_.size(), 1e-12F);
  candidates_.clear();
  const ElementGroup& own = surface_.groups().own;
  detector_.find(
      surface_.groups(), [&](const ElementGroup& other, std::span<const ElementPair> pairs) {
        for (const auto [a, b] : pairs) {
          for_each_pair(surface_, own.elements[a], own.boxes[a], other.elements[b], other.boxes[b],
                        [&](const ContactPair& pair) { consider(pair); });
        }
      });
  consider_planes();
}

/// Keeps a pair unless a plane parts it, by the range and the padding, at both ends of the axis.
void NearPairs::consider(ContactPair pair) {
  order_by_id(surface_, pair);
  const PairPoints start = pair.points(x_), end = moved(start, pair.points(move_), 1);
  const double room =
      padding * sum_over_sides(pair, [&](LocalIndex v) { return surface_[v].spacing; });
  const auto least_lead = [&](const Vec3& direction) {
    return std::min(lead(pair.kind, start, direction), lead(pair.kind, end, direction));
  };
  const double far = range_of(surface_, pair).reach() + room;
  const Vec3 roughly = between_middles(pair.kind, start);
  if (const double ahead = least_lead(roughly);
      ahead > 0 && ahead * ahead > far * far * squared_norm(roughly))
    return;

  const Vec3 separation = closest(pair.kind, start).separation;
  const double distance = norm(separation),
               least = distance > 0 ? least_lead(separation) / distance : 0;
  if (least > far) return;
  pair.scale = rest_scale(surface_, pair);
  const double slack = least - range_of(surface_, pair).reach();
  if (slack <= room) candidates_.push_back({pair, static_cast<float>(slack)});
}

void NearPairs::consider_planes() {
  for (const Object& object : model_.objects) {
    if (object.kind != Object::Kind::plane) continue;
    const LocalIndex first = model_.first_local(object);
    // A small stray of a tilting plane's vertices sweeps far, so nothing is ever out of its reach.
    const bool still = surface_[first].spacing == 0;
    for (LocalIndex v = 0; v < model_.owned_count(); ++v) {
      if (model_.mass[v] == 0) continue;
      const ContactPair pair{{v, first, first + 1, first + 2}, PairKind::point_plane};
      const auto [start, rate] = height_bound(pair.points(x_), pair.points(move_));
      const double slack = still ? start + rate - range_of(surface_, pair).reach() : 0;
      if (slack <= padding * surface_[v].spacing)
        candidates_.push_back({pair, static_cast<float>(slack)});
    }
  }
}

void NearPairs::sort_contacts() {
  const auto id = [&](const Contact& c, int k) { return surface_[c.pair.vertices[k]].vertex.id; };
  std::ranges::sort(contacts_, [&](const Contact& a, const Contact& b) {
    for (int k = 0; k < 4; ++k) {
      if (a.pair.vertices[k] != b.pair.vertices[k]) return id(a, k) < id(b, k);
    }
    return a.pair.kind < b.pair.kind;
  });
}

std::optional<Contact> tightest(const Comm& comm, std::span<const Contact> contacts) {
  const auto mine = std::ranges::min_element(contacts, {}, &Contact::gap);
  const double gap = mine == contacts.end() ? HUGE_VAL : mine->gap();
  const bool is_least = gap == comm.min(gap) && mine != contacts.end();
  if (comm.min(is_least ? comm.rank() : comm.size()) != comm.rank()) return std::nullopt;
  return *mine;
}

std::string describe(const Surface& surface, const ContactPair& pair) {
  const auto side = [&](std::span<const LocalIndex> vertices) {
    const Object& object = surface.object_of(vertices[0]);
    std::string name = "'" + printable(object.name) + "'";
    if (object.kind == Object::Kind::capsule || object.kind == Object::Kind::plane) return name;
    std::vector<VertexId> numbers;
    bool pinned = false;
    for (const LocalIndex v : vertices) {
      numbers.push_back(surface[v].vertex.id - object.first_vertex);
      pinned |= object.kind == Object::Kind::cloth && surface[v].vertex.motion >= 0;
    }
    return fmt::format("{} {} of {}{}", numbers.size() == 1 ? "vertex" : "vertices",
                       fmt::join(numbers, ", "), name, pinned ? " (pinned)" : "");
  };
  const std::span all(pair.vertices);
  const std::size_t first_count = pair.kind == PairKind::edge_edge ? 2 : 1;
  return side(all.first(first_count)) + " and " + side(all.subspan(first_count));
}

}  // namespace weft
