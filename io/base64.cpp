#include "io/base64.hpp"

#include <array>
#include <cstdint>

namespace weft {
namespace {

constexpr std::string_view digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

}  // namespace

std::string to_base64(std::string_view bytes) {
  std::string text;
  for (std::size_t first = 0; first < bytes.size(); first += 3) {
    unsigned group = 0;
    for (std::size_t k = first; k < first + 3; ++k)
      group = group << 8 | (k < bytes.size() ? static_cast<unsigned char>(bytes[k]) : 0);
    for (std::size_t k = 0; k < 4; ++k)
      text += first + k <= bytes.size() ? digits[group >> (18 - 6 * k) & 63] : '=';
  }
  return text;
}

std::optional<std::string> from_base64(std::string_view text) {
  std::array<int, 256> values{};
  values.fill(-1);
  for (int value = 0; const unsigned char digit : digits) values[digit] = value++;
  std::string bytes;
  unsigned group = 0;
  int bits = 0;
  for (const unsigned char digit : text.substr(0, text.find_last_not_of('=') + 1)) {
    if (values[digit] < 0) return std::nullopt;
    group = (group << 6 | values[digit]) & 0xFFFFU;
    bits += 6;
    if (bits >= 8) bytes += static_cast<char>(group >> (bits -= 8));
  }
  return bytes;
}

}  // namespace weft
