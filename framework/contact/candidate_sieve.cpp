#include "framework/contact/candidate_sieve.hpp"

#include "framework/contact/pair_filter.hpp"

namespace weft {
namespace {

using Floats = LanesOf<float, Float8>;
using Points = Vector3<Floats>;
constexpr int lane_count = Floats::width;

// Two triangles with the corners 0, 1, 2 and 3, 4, 5 have 15 pairs of primitives: each corner
// against the other triangle, and then each side against each side.
constexpr int point_pairs = 6, all_pairs = 15;
constexpr auto pair_corners = [] {
  std::array<std::array<std::int32_t, 8>, all_pairs + 1> table{};
  const auto set = [&](int number, std::array<int, 4> corners) {
    for (int k = 0; k < 4; ++k) table[number][k] = corners[k];
  };
  for (int i = 0; i < 3; ++i) {
    set(i, {i, 3, 4, 5});
    set(3 + i, {3 + i, 0, 1, 2});
    for (int j = 0; j < 3; ++j)
      set(point_pairs + 3 * i + j, {i, (i + 1) % 3, 3 + j, 3 + (j + 1) % 3});
  }
  return table;
}();

/// Which of those pairs share no vertex, if bit 3 i + j says that corner i is corner 3 + j.
constexpr auto disjoint_pairs = [] {
  std::array<std::uint16_t, 512> table{};
  for (int number = 0; number < all_pairs; ++number) {
    unsigned shared = 0;
    for (const int i : std::span(pair_corners[number]).first(4)) {
      for (const int j : std::span(pair_corners[number]).first(4))
        shared |= i < 3 && j >= 3 ? 1U << (3 * i + j - 3) : 0;
    }
    for (unsigned same = 0; same < table.size(); ++same)
      table[same] |= (same & shared) != 0 ? 0 : 1U << number;
  }
  return table;
}();

/// For each byte, the numbers of its bits that are set.
constexpr auto set_bits = [] {
  std::array<std::array<std::uint16_t, 8>, 256> table{};
  for (unsigned bits = 0; bits < table.size(); ++bits) {
    for (std::uint16_t k = 0, count = 0; k < 8; ++k) {
      if ((bits >> k & 1U) != 0) table[bits][count++] = k;
    }
  }
  return table;
}();

/// Appends `base` + k for each bit k of a byte, with no branch. It may write eight.
std::uint16_t* append_bits(std::uint16_t* out, unsigned bits, std::size_t base) {
  using Short8 = std::uint16_t __attribute__((vector_size(16)));
  store(out, load<Short8>(set_bits[bits].data()) + static_cast<std::uint16_t>(base));
  return out + std::popcount(bits);
}

unsigned pairs_between(const Element& a, const Element& b) {
  const auto [a0, a1, a2] = a.vertices;
  const auto [b0, b1, b2] = b.vertices;
  const unsigned same =
      lane_bits(Mask8{a0, a0, a0, a1, a1, a1, a2, a2} == Mask8{b0, b1, b2, b0, b1, b2, b0, b1}) |
      (a2 == b2 ? 256U : 0U);
  const unsigned spread = (a.edges & 1U) | (a.edges & 2U) << 2 | (a.edges & 4U) << 4;
  const unsigned carried = (b.corners > 1 ? a.points : 0U) |
                           (a.corners > 1 || b.corners == 1 ? unsigned{b.points} << 3 : 0U) |
                           spread * b.edges << point_pairs;
  return carried & disjoint_pairs[same];
}

struct Balls {
  Points centre;
  Floats radius = 0;
};

std::array<LocalIndex, 4> pick(const std::array<LocalIndex, 8>& values,
                               const std::array<std::int32_t, 8>& at) {
#ifdef __AVX2__
  const Mask8 picked = __builtin_ia32_permvarsi256(load<Mask8>(&values), load<Mask8>(&at));
  return std::bit_cast<std::array<LocalIndex, 4>>(
      __builtin_shufflevector(picked, picked, 0, 1, 2, 3));
#else
  return {values[at[0]], values[at[1]], values[at[2]], values[at[3]]};
#endif
}

using Quartets = std::array<std::array<LocalIndex, 4>, lane_count>;

/// From the half of each ball that is for the start, or for the end.
[[gnu::always_inline]] inline Balls gather(const MovingBall* balls, const Quartets& at, int corner,
                                           int half) {
  const auto two = [&](int k) {
    const auto of = [&](int lane) {
      return load<Float4>(reinterpret_cast<const float*>(balls + at[lane][corner]) + 4 * half);
    };
    return __builtin_shufflevector(of(k), of(4 + k), 0, 1, 2, 3, 4, 5, 6, 7);
  };
  const auto [x, y, z, radius] = transposed(two(0), two(1), two(2), two(3));
  return {{Floats(x), Floats(y), Floats(z)}, Floats(radius)};
}

[[gnu::always_inline]] inline std::array<Balls, 4> gather_all(const MovingBall* balls,
                                                              const Quartets& at, int half) {
  return {gather(balls, at, 0, half), gather(balls, at, 1, half), gather(balls, at, 2, half),
          gather(balls, at, 3, half)};
}

/// NaN becomes 0.
Floats clamped(Floats t) { return min(max(t, 0), 1); }
Floats nearest_on_segment(const Points& p, const Points& along) {
  return clamped(dot(p, along) / dot(along, along));
}

// These two need not be exact, since any direction gives a safe bound.

[[gnu::always_inline]] inline Points edge_edge_separation(const std::array<Balls, 4>& x) {
  const Points u = x[1].centre - x[0].centre, v = x[3].centre - x[2].centre,
               r = x[0].centre - x[2].centre, normal = cross(u, v);
  const Floats t =
      nearest_on_segment(r + clamped(dot(cross(v, r), normal) / dot(normal, normal)) * u, v);
  return r + nearest_on_segment(t * v - r, u) * u - t * v;
}

[[gnu::always_inline]] inline Points point_triangle_separation(const std::array<Balls, 4>& x) {
  const Points normal = cross(x[2].centre - x[1].centre, x[3].centre - x[1].centre);
  Points best;
  Floats least = HUGE_VALF;
  Floats::Mask inside = Floats::Mask{} == 0;
  for (int k = 0; k < 3; ++k) {
    const Points r = x[0].centre - x[1 + k].centre,
                 side = x[1 + (k + 1) % 3].centre - x[1 + k].centre;
    const Points separation = r - nearest_on_segment(r, side) * side;
    best = choose(squared_norm(separation) < least, separation, best);
    least = min(least, squared_norm(separation));
    inside &= dot(cross(side, r), normal) > 0;
  }
  return choose(inside, dot(x[0].centre - x[1].centre, normal) / dot(normal, normal) * normal,
                best);
}

/// How far the first primitive's balls are ahead of the second's, along a unit direction.
template <PairKind Kind>
[[gnu::always_inline]] inline Floats lead_of(const std::array<Balls, 4>& x,
                                             const Points& direction) {
  const auto along = [&](int k) { return dot(x[k].centre - x[0].centre, direction); };
  const Floats far = max(along(2) + x[2].radius, along(3) + x[3].radius);
  if (Kind == PairKind::edge_edge) return min(-x[0].radius, along(1) - x[1].radius) - far;
  return -x[0].radius - max(along(1) + x[1].radius, far);
}

}  // namespace

CandidateSieve::CandidateSieve(const Surface& surface, SearchRange range,
                               std::span<const std::uint8_t> fresh,
                               std::vector<Candidate>& candidates)
    : surface_(surface),
      balls_(surface.padded_balls()),
      fresh_(fresh),
      candidates_(candidates),
      range_(range) {}

void CandidateSieve::sift(const ElementGroup& other, std::span<const ElementPair> pairs) {
  if (const Model& model = surface_.model();
      model.mesh_vertex_count > model.simulated_vertex_count) {
    const ElementGroup& own = surface_.groups().own;
    touching_.clear();
    std::ranges::copy_if(pairs, std::back_inserter(touching_), [&](const ElementPair& pair) {
      return std::min(own.ids[pair.own], other.ids[pair.other]) < model.simulated_element_count ||
             (!model.free_bodies.empty() &&
              can_touch(surface_.object_of(own.elements[pair.own].vertices[0]),
                        surface_.object_of(other.elements[pair.other].vertices[0])));
    });
    pairs = touching_;
  }
  for (std::size_t first = 0; first < pairs.size(); first += batch_size)
    sift_batch(other, pairs.subspan(first, std::min(batch_size, pairs.size() - first)));
}

void CandidateSieve::sift_batch(const ElementGroup& other, std::span<const ElementPair> pairs) {
  std::array<Code, point_pairs * batch_size + lane_count> points;
  std::array<Code, (all_pairs - point_pairs) * batch_size + lane_count> edges;
  Code *next_point = points.data(), *next_edge = edges.data();
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    const Element &a = surface_.groups().own.elements[pairs[k].own],
                  &b = other.elements[pairs[k].other];
    store(corners_[k].data(), a.vertices);
    store(&corners_[k][3], b.vertices);
    const unsigned bits = pairs_between(a, b);
    next_point = append_bits(next_point, bits & 0x3FU, 16 * k);
    next_edge = append_bits(next_edge, bits >> point_pairs & 0xFFU, 16 * k + point_pairs);
    *next_edge = static_cast<Code>(16 * k + all_pairs - 1);
    next_edge += bits >> (all_pairs - 1);
  }
  sift_codes<PairKind::point_triangle>(points, next_point - points.data());
  sift_codes<PairKind::edge_edge>(edges, next_edge - edges.data());
}

template <PairKind Kind>
void CandidateSieve::sift_codes(std::span<Code> codes, std::size_t count) {
  struct Octet {
    Quartets vertices;
    Points direction;
    unsigned near;
  };
  // Each test ends in a long chain of divisions. Several overlap, since no branch waits for one.
  std::array<Octet, 16> groups;
  const float range = range_.of(Kind);
  std::fill_n(&codes[count], lane_count, 0);
  for (std::size_t first = 0; first < count; first += groups.size() * lane_count) {
    const std::span used = std::span(groups).first(
        std::min(groups.size(), (count - first + lane_count - 1) / lane_count));
    for (const Code* code = &codes[first]; Octet & group : used) {
      for (std::array<LocalIndex, 4>& vertices : group.vertices) {
        vertices = pick(corners_[*code / 16], pair_corners[*code % 16]);
        ++code;
      }
    }
    for (auto& [vertices, direction, near] : used) {
      const std::array<Balls, 4> start = gather_all(balls_.data(), vertices, 0);
      const Points separation = Kind == PairKind::edge_edge ? edge_edge_separation(start)
                                                            : point_triangle_separation(start);
      const Floats length2 = squared_norm(separation);
      direction = choose(length2 > 1e-30F, (1 / sqrt(length2)) * separation, Points{});
      near = lane_bits(lead_of<Kind>(start, direction) > range);
    }
    for (auto& [vertices, direction, near] : used)
      near = ~(near &
               lane_bits(lead_of<Kind>(gather_all(balls_.data(), vertices, 1), direction) > range));
    for (std::size_t left = count - first; const Octet& group : used) {
      for_each_bit(group.near & ((1U << std::min<std::size_t>(lane_count, left)) - 1), [&](int k) {
        const auto& [x, y, z] = group.direction;
        keep({{group.vertices[k], Kind}, {x[k], y[k], z[k]}});
      });
      left -= lane_count;
    }
  }
}

[[gnu::noinline]] void CandidateSieve::keep(Candidate candidate) {
  ContactPair& pair = candidate.pair;
  const auto [a, b, c, d] = pair.vertices;
  if (std::min({a, b, c, d}) >= surface_.model().owned_count() ||
      (fresh_[a] | fresh_[b] | fresh_[c] | fresh_[d]) == 0)
    return;
  if (c == d) pair.kind = PairKind::point_edge;
  if (!surface_.model().stitching.stitches.empty() && is_joined(surface_, pair)) return;
  if (surface_.model().has_others() && is_root_on_obstacle(surface_, pair)) return;
  if (is_exempt(surface_, pair)) return;
  if (order_by_id(surface_, pair)) {
    for (float& component : candidate.direction) component = -component;
  }
  pair.scale = rest_scale(surface_, pair);
  if (pair.scale == 1 || !candidate.is_parted(balls_.data(), range_.of(pair)))
    candidates_.push_back(candidate);
}

}  // namespace weft
