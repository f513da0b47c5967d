#pragma once

#include "framework/contact/pair.hpp"
#include "framework/core/lanes.hpp"

namespace weft {

/// A ball as (x, y, z, radius) at the start of a straight move, and the same at its end.
using MovingBall = Float8;

inline MovingBall moving_ball(const Vec3& from, const Vec3& to, double radius) {
  const Float4 start = __builtin_convertvector(Double4{from.x, from.y, from.z, radius}, Float4);
  const Float4 end = __builtin_convertvector(Double4{to.x, to.y, to.z, radius}, Float4);
  const Float8 ball = __builtin_shufflevector(start, end, 0, 1, 2, 3, 4, 5, 6, 7);
  // The margin covers rounding to single precision, here and in the tests.
  Float8 size = -min(ball, -ball);
  size += __builtin_shufflevector(size, size, 2, 3, 0, 1, 6, 7, 4, 5);
  size += __builtin_shufflevector(size, size, 1, 0, 3, 2, 5, 4, 7, 6);
  return ball + Float8{0, 0, 0, 1e-6F, 0, 0, 0, 1e-6F} * size;
}

/// How far a search looks, in metres: for pairs that have a point, and for pairs of two edges.
struct SearchRange {
  std::array<float, 2> by_kind{};

  float of(PairKind kind) const { return by_kind[kind == PairKind::edge_edge ? 1 : 0]; }
  float of(const ContactPair& pair) const { return pair.scale * of(pair.kind); }
};

/// A pair of primitives that may come into contact, with a cached separating axis.
struct Candidate {
  ContactPair pair;
  /// The axis that last separated the two, from the second to the first. It is a unit vector or
  /// zero.
  std::array<float, 3> direction{};

  void point_along(const Vec3& unit) {
    direction = {static_cast<float>(unit.x), static_cast<float>(unit.y),
                 static_cast<float>(unit.z)};
  }

  /// Says whether the cached axis separates the balls around the two primitives' vertices by more
  /// than `distance` during the whole move. If so, the exact distance need not be computed.
  bool is_parted(const MovingBall* balls, float distance) const {
    const auto words = load<Float4>(&pair.scale);
    const Float8 ahead =
        __builtin_shufflevector(words, Float4{-1, -1, -1, -1}, 1, 2, 3, 7, 1, 2, 3, 7);
    const Float8 behind = ahead * Float8{1, 1, 1, -1, 1, 1, 1, -1};
    const bool edges = pair.kind == PairKind::edge_edge;
    static constexpr std::array<Float8, 2> second_side{Float8{1, 1, 1, -1, 1, 1, 1, -1},
                                                       Float8{1, 1, 1, 1, 1, 1, 1, 1}};
    const Float8 a = balls[pair.vertices[0]] * ahead,
                 b = balls[pair.vertices[1]] * (ahead * second_side[edges]),
                 c = balls[pair.vertices[2]] * behind, d = balls[pair.vertices[3]] * behind;
    const auto pair_sums = [](Float8 u, Float8 v) {
      return __builtin_shufflevector(u, v, 0, 2, 8, 10, 4, 6, 12, 14) +
             __builtin_shufflevector(u, v, 1, 3, 9, 11, 5, 7, 13, 15);
    };
    // How far along the direction each of the four is, at the start and at the end.
    const Float8 along = pair_sums(pair_sums(a, b), pair_sums(c, d)), limit = along + distance;
    const unsigned parted =
        lane_bits(__builtin_shufflevector(along, along, 0, 0, 0, 0, 4, 4, 4, 4) > limit) |
        lane_bits(__builtin_shufflevector(along, along, 1, 1, 1, 1, 5, 5, 5, 5) > limit) << 8;
    static constexpr std::array<unsigned, 2> needed{0xEE, 0xCCCC};
    return (~parted & needed[edges]) == 0;
  }
};

static_assert(offsetof(Candidate, direction) == offsetof(ContactPair, scale) + sizeof(float));

}  // namespace weft
