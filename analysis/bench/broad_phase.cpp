#include "analysis/bench/broad_phase.hpp"

#include <set>

#include "framework/contact/pair_filter.hpp"
#include "framework/core/lanes.hpp"
#include "io/meshes/read_mesh.hpp"

namespace weft {
namespace {

/// Of an element, for each of its three lows and then minus its three highs: the bound of its
/// sides, of its corners and of its face, in single precision and rounded outwards. What it does
/// not carry is empty.
using Parts = std::array<Float8, 6>;
constexpr int first_corner = 3, face = 6, nothing = 7;

/// The 15 pairs of parts that two elements have, and a 16th that never overlaps.
constexpr std::array<int, 16> of_first{0, 0, 0, 1, 1,    1,    2,    2,
                                       2, 3, 4, 5, face, face, face, nothing};
constexpr std::array<int, 16> of_second{0, 1,    2,    0,    1, 2, 0, 1,
                                        2, face, face, face, 3, 4, 5, nothing};

template <int... Lane>
Float8 shuffled(Float8 v) {
  return __builtin_shufflevector(v, v, Lane...);
}

template <const std::array<int, 16>& Order, int From>
Float8 spread(Float8 v) {
  return shuffled<Order[From], Order[From + 1], Order[From + 2], Order[From + 3], Order[From + 4],
                  Order[From + 5], Order[From + 6], Order[From + 7]>(v);
}

/// A bit for each of those pairs whose boxes overlap.
unsigned overlapping_parts(const Parts& a, const Parts& b) {
  Mask8 early{}, late{};
  for (int k = 0; k < 6; ++k) {
    early |= spread<of_first, 0>(a[k]) + spread<of_second, 0>(b[(k + 3) % 6]) > 0;
    late |= spread<of_first, 8>(a[k]) + spread<of_second, 8>(b[(k + 3) % 6]) > 0;
  }
  return ~(lane_bits(early) | lane_bits(late) << 8) & 0xFFFFU;
}

/// The vertices of a part, with the last repeated.
std::array<LocalIndex, 3> vertices_of(const Element& element, int part) {
  if (part == face) return element.vertices;
  const LocalIndex next = element.vertices[(part < first_corner ? part + 1 : part) % 3];
  return {element.vertices[part % 3], next, next};
}

/// Which of those pairs share no vertex, if bit 3 i + j says that the first's corner i is the
/// second's corner j.
constexpr auto disjoint_parts = [] {
  const auto corners = [](int part) {
    return part == face ? 7U : 1U << part % 3 | (part < first_corner ? 1U << (part + 1) % 3 : 0);
  };
  std::array<std::uint16_t, 512> table{};
  for (unsigned same = 0; same < table.size(); ++same) {
    for (int pair = 0; pair < 15; ++pair) {
      unsigned shared = 0;
      for (int i = 0; i < 3; ++i)
        shared |= (corners(of_first[pair]) >> i & 1U) * (same >> 3 * i & corners(of_second[pair]));
      table[same] |= shared == 0 ? 1U << pair : 0;
    }
  }
  return table;
}();

unsigned shared_corners(const Element& a, const Element& b) {
  const auto [a0, a1, a2] = a.vertices;
  const auto [b0, b1, b2] = b.vertices;
  return lane_bits(Mask8{a0, a0, a0, a1, a1, a1, a2, a2} == Mask8{b0, b1, b2, b0, b1, b2, b0, b1}) |
         (a2 == b2 ? 256U : 0U);
}

class SweptMesh {
 public:
  SweptMesh(const FramePair& frames, double padding) : boxes_(frames.end.size()) {
    const Vec3 room{padding, padding, padding};
    std::vector<std::array<float, 6>> bounds(boxes_.size());
    for (std::size_t v = 0; v < boxes_.size(); ++v) {
      boxes_[v] = {min(frames.start.points[v], frames.end[v]) - room,
                   max(frames.start.points[v], frames.end[v]) + room};
      for (int k = 0; k < 6; ++k)
        bounds[v][k] = rounded_down(k < 3 ? boxes_[v].low[k] : -boxes_[v].high[k - 3]);
    }
    ElementGroup& own = groups.own;
    own.elements = frames.elements;
    own.fresh.assign(own.elements.size(), 1);
    parts_.reserve(own.elements.size());
    own.boxes.reserve(own.elements.size());
    for (const Element& element : own.elements) add(element, bounds);
    for (std::size_t v = 0; v < boxes_.size(); ++v)
      moves_.push_back(frames.end[v] - frames.start.points[v]);
    groups.shape = {frames.start.points, moves_, frames.start.points, 2 * padding, {}};
  }

  ElementGroups groups;

  unsigned overlaps(const ElementPair& pair) const {
    const Element &a = groups.own.elements[pair.own], &b = groups.own.elements[pair.other];
    unsigned bits = overlapping_parts(parts_[pair.own], parts_[pair.other]) &
                    disjoint_parts[shared_corners(a, b)];
    if (is_rounded_) {
      for_each_bit(bits, [&](int k) {
        if (squared_gap(box_of(a, of_first[k]), box_of(b, of_second[k])) > 0) bits ^= 1U << k;
      });
    }
    return bits;
  }

 private:
  float rounded_down(double x) {
    const auto nearest = static_cast<float>(x);
    is_rounded_ |= nearest != x;
    return nearest > x ? std::nextafter(nearest, -HUGE_VALF) : nearest;
  }

  void add(const Element& element, std::span<const std::array<float, 6>> bounds) {
    const unsigned carried =
        element.edges | element.points << first_corner | (element.corners == 3 ? 1U << face : 0);
    const Mask8 is_carried = (Mask8{1, 2, 4, 8, 16, 32, 64, 128} & static_cast<int>(carried)) != 0;
    Parts& parts = parts_.emplace_back();
    Float8 whole{};
    for (int k = 0; k < 6; ++k) {
      const float a = bounds[element.vertices[0]][k], b = bounds[element.vertices[1]][k],
                  c = bounds[element.vertices[2]][k];
      const Float8 all{
          std::min(a, b), std::min(b, c), std::min(c, a), a, b, c, std::min({a, b, c}), 0};
      parts[k] = is_carried ? all : Float8{} + SweptBox::far;
      whole[k < 3 ? k : k + 1] = all[face];
    }
    groups.own.ids.push_back(std::ssize(groups.own.boxes));
    // The same at both ends, so that shared motion is not discounted.
    groups.own.boxes.push_back({whole, whole});
  }

  Box box_of(const Element& element, int part) const {
    Box box;
    for (const LocalIndex v : vertices_of(element, part)) box.add(boxes_[v]);
    return box;
  }

  /// By vertex.
  std::vector<Box> boxes_;
  std::vector<Vec3> moves_;
  std::vector<Parts> parts_;
  bool is_rounded_ = false;
};

ContactPair pair_of(const Element& a, const Element& b, int number) {
  std::array first = vertices_of(a, of_first[number]), second = vertices_of(b, of_second[number]);
  if (of_first[number] < first_corner)
    return {{first[0], first[1], second[0], second[1]}, PairKind::edge_edge};
  if (of_first[number] == face) std::swap(first, second);
  return {{first[0], second[0], second[1], second[2]}, PairKind::point_triangle};
}

}  // namespace

FramePair::FramePair(const std::filesystem::path& first, const std::filesystem::path& second)
    : start(read_mesh(first, MeshUse::surface)) {
  Mesh later = read_mesh(second, MeshUse::surface);
  if (later.triangles != start.triangles || later.points.size() != start.points.size())
    throw InputError(second.string() + ": this has other vertices or triangles than " +
                     first.string() + "; give two frames of one mesh");
  end = std::move(later.points);
  std::vector<bool> is_carried(end.size(), false);
  std::set<std::pair<LocalIndex, LocalIndex>> known;
  for (const auto& triangle : start.triangles) {
    Element& element = elements.emplace_back();
    for (int k = 0; k < 3; ++k) {
      const auto a = static_cast<LocalIndex>(triangle[k]),
                 b = static_cast<LocalIndex>(triangle[(k + 1) % 3]);
      element.vertices[k] = a;
      if (!is_carried[a]) element.points |= 1U << k;
      is_carried[a] = true;
      if (a == b || !known.insert(std::minmax(a, b)).second) continue;
      element.edges |= 1U << k;
      edges.push_back({a, b});
    }
  }
  for (LocalIndex v = 0; v < std::ssize(end); ++v) {
    if (!is_carried[v]) elements.push_back({{v, v, v}, 1, 1, 0});
  }
}

OverlapCounts count_overlaps(const FramePair& frames, Detector& detector, double padding,
                             const std::function<void(const ContactPair&)>& visit) {
  constexpr unsigned edge_pairs = 0x1FF;
  const SweptMesh mesh(frames, padding);
  OverlapCounts counts;
  detector.find(mesh.groups, [&](const ElementGroup&, std::span<const ElementPair> pairs) {
    for (const ElementPair& pair : pairs) {
      const unsigned bits = mesh.overlaps(pair);
      counts.edge_edge += std::popcount(bits & edge_pairs);
      counts.vertex_face += std::popcount(bits & ~edge_pairs);
      if (visit)
        for_each_bit(bits, [&](int k) {
          visit(pair_of(frames.elements[pair.own], frames.elements[pair.other], k));
        });
    }
  });
  return counts;
}

}  // namespace weft
