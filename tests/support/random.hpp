#pragma once

#include <random>

#include "framework/core/vec.hpp"

namespace weft {

/// Seeded numbers, uniform in [-1, 1].
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}
  double number() { return std::uniform_real_distribution<double>(-1, 1)(engine_); }
  Vec3 vec() { return {number(), number(), number()}; }

 private:
  std::mt19937_64 engine_;
};

}  // namespace weft
