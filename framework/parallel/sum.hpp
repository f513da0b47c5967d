#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "framework/parallel/comm.hpp"

namespace weft {

/// A sum of terms from all ranks. Get one from `Model::new_sum`, add this rank's terms, and call
/// `total`.
///
/// An exact sum is kept in fixed point over the whole range of doubles (Kulisch's accumulator), and
/// is rounded only at the end. Its bits therefore depend neither on the order of the terms nor on
/// which rank had them.
class Sum {
 public:
  explicit Sum(bool is_exact = false) : is_exact_(is_exact) {}

  bool is_exact() const { return is_exact_; }

  void operator+=(double term) {
    if (is_exact_) {
      add_exactly(term);
    } else {
      rounded_ += term;
    }
  }

  /// Both must be exact, or neither.
  void operator+=(const Sum& other) {
    rounded_ += other.rounded_;
    for (std::size_t k = 0; k < digits_.size() && is_exact_; ++k) digits_[k] += other.digits_[k];
  }

  /// Returns the sum of this rank's terms alone.
  double local() const;
  /// Collective. Returns the sum over all ranks, on every rank.
  double total(const Comm& comm) const { return totals(comm, {this, 1}).front(); }
  /// Collective. Returns the totals of several sums, with one reduction. Either all of them must be
  /// exact, or none.
  static std::vector<double> totals(const Comm& comm, std::span<const Sum> sums);

 private:
  /// Digit k counts 2^(32 k - 1074). Two more count the infinite terms of each sign.
  static constexpr int digit_count = 68, positive_infinity = 68, negative_infinity = 69;
  static constexpr std::int64_t digit_mask = 0xFFFFFFFF;
  using Digits = std::array<std::int64_t, digit_count + 2>;

  void add_exactly(double term) {
    const auto bits = std::bit_cast<std::uint64_t>(term);
    const auto exponent = static_cast<int>(bits >> 52 & 0x7FF);
    if (exponent == 0x7FF) [[unlikely]] {
      digits_[positive_infinity] += term < 0 ? 0 : 1;  // NaN counts for both
      digits_[negative_infinity] += term > 0 ? 0 : 1;
      return;
    }
    const std::int64_t leading = exponent > 0 ? 1 : 0;
    const std::int64_t size = static_cast<std::int64_t>(bits << 12 >> 12) | leading << 52;
    const std::int64_t mantissa = bits >> 63 != 0 ? -size : size;
    const std::int64_t place = exponent - leading, upper = mantissa >> (32 - place % 32);
    digits_[place / 32] += mantissa << place % 32 & digit_mask;
    digits_[place / 32 + 1] += upper & digit_mask;
    digits_[place / 32 + 2] += upper >> 32;
  }

  static void carry(Digits& digits);
  static double round(Digits digits);

  bool is_exact_;
  double rounded_ = 0;
  Digits digits_{};
};

}  // namespace weft
