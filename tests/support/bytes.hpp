#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <string>

namespace weft {

template <class Number>
std::string binary(Number value, std::endian order = std::endian::little) {
  auto bytes = std::bit_cast<std::array<char, sizeof(Number)>>(value);
  if (order != std::endian::native) std::ranges::reverse(bytes);
  return {bytes.begin(), bytes.end()};
}

template <class Number>
std::string binary_list(std::initializer_list<Number> values,
                        std::endian order = std::endian::little) {
  std::string bytes;
  for (const Number value : values) bytes += binary(value, order);
  return bytes;
}

}  // namespace weft
