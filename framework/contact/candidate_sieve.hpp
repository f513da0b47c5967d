#pragma once

#include <vector>

#include "framework/contact/broad_phase.hpp"
#include "framework/contact/moving_ball.hpp"
#include "framework/contact/surface.hpp"

namespace weft {

/// Turns a detector's pairs of elements into candidate pairs of primitives. It keeps a pair if the
/// two share no vertex, this rank owns one of the vertices, one of them is `fresh`, and it finds no
/// plane that separates the surface's `padded_balls` of the two by the `range`.
class CandidateSieve {
 public:
  CandidateSieve(const Surface& surface, SearchRange range, std::span<const std::uint8_t> fresh,
                 std::vector<Candidate>& candidates);

  /// Appends the candidates from pairs of one of the surface's own elements with one of `other`.
  void sift(const ElementGroup& other, std::span<const ElementPair> pairs);

 private:
  static constexpr std::size_t batch_size = 256;
  /// Those of two elements, padded to a vector.
  using Corners = std::array<LocalIndex, 8>;
  /// 16 times a pair's place in the batch, plus the number of a pair of its primitives.
  using Code = std::uint16_t;

  void sift_batch(const ElementGroup& other, std::span<const ElementPair> pairs);
  template <PairKind Kind>
  void sift_codes(std::span<Code> codes, std::size_t count);
  void keep(Candidate candidate);

  const Surface& surface_;
  std::span<const MovingBall> balls_;
  std::span<const std::uint8_t> fresh_;
  std::vector<Candidate>& candidates_;
  SearchRange range_;
  std::vector<ElementPair> touching_;
  std::array<Corners, batch_size> corners_{};
};

}  // namespace weft
