#pragma once

#include <vector>

#include "framework/contact/moving_ball.hpp"
#include "framework/contact/surface.hpp"
#include "framework/interfaces/detector.hpp"

namespace weft {

/// Turns pairs of elements into candidates: the primitives that they carry, if those share no
/// vertex, have one that this rank owns and one that is `fresh`, and no plane is found to part
/// their balls by the range of contact.
class CandidateSieve {
 public:
  CandidateSieve(const Surface& surface, std::span<const MovingBall> balls,
                 std::span<const std::uint8_t> fresh, std::vector<Candidate>& candidates);

  /// Of the surface's own elements, and those of another group.
  void sift(const ElementGroup& other, std::span<const ElementPair> pairs);

 private:
  static constexpr std::size_t batch_size = 256;
  using Corners = std::array<LocalIndex, 6>;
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
  float range_;
  std::vector<ElementPair> with_cloth_;
  std::array<Corners, batch_size> corners_{};
};

}  // namespace weft
