#include "framework/parallel/sum.hpp"

#include <cmath>

namespace weft {

double Sum::local() const { return is_exact_ ? round(digits_) : rounded_; }

std::vector<double> Sum::totals(const Comm& comm, std::span<const Sum> sums) {
  std::vector<double> values(sums.size());
  if (sums.empty()) return values;
  if (!sums.front().is_exact_) {
    for (std::size_t k = 0; k < sums.size(); ++k) values[k] = sums[k].rounded_;
    comm.sum_each(values);
    return values;
  }
  std::vector<Digits> all(sums.size());
  for (std::size_t k = 0; k < sums.size(); ++k) carry(all[k] = sums[k].digits_);
  comm.sum_each(std::span(all.front().data(), all.size() * all.front().size()));
  for (std::size_t k = 0; k < sums.size(); ++k) values[k] = round(all[k]);
  return values;
}

/// Afterwards each value has one form, and only the highest digit can be negative.
void Sum::carry(Digits& digits) {
  for (int k = 0; k + 1 < digit_count; ++k) {
    digits[k + 1] += digits[k] >> 32;
    digits[k] &= digit_mask;
  }
}

double Sum::round(Digits digits) {
  if (digits[positive_infinity] != 0)
    return digits[negative_infinity] != 0 ? std::nan("") : HUGE_VAL;
  if (digits[negative_infinity] != 0) return -HUGE_VAL;
  carry(digits);
  const bool is_negative = digits[digit_count - 1] < 0;
  if (is_negative) {
    for (std::int64_t& digit : digits) digit = -digit;
    carry(digits);
  }
  double size = 0;
  for (int k = 0; k < digit_count; ++k) {
    if (digits[k] != 0) size += std::ldexp(static_cast<double>(digits[k]), 32 * k - 1074);
  }
  return is_negative ? -size : size;
}

}  // namespace weft
