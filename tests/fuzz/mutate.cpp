#include "tests/fuzz/mutate.hpp"

#include <array>
#include <cmath>

#include "tests/support/bytes.hpp"

namespace weft::fuzz {
namespace {

constexpr std::array numbers{"0",
                             "1",
                             "-1",
                             "2",
                             "3",
                             "7",
                             "0.5",
                             "-0.0",
                             "360",
                             "1e-9",
                             "1e-300",
                             "1e9",
                             "1e300",
                             "-1e300",
                             "nan",
                             "inf",
                             "65536",
                             "2147483647",
                             "-2147483648",
                             "4294967296",
                             "9223372036854775807",
                             "-9223372036854775808",
                             "[]",
                             "{}",
                             "\"\"",
                             "true",
                             "null"};

/// The run of some characters that is at or after a place, as its start and its length.
std::pair<std::size_t, std::size_t> run_at(const std::string& input, std::size_t place,
                                           const char* first, const char* within) {
  const std::size_t hit = input.find_first_of(first, place);
  if (hit == std::string::npos) return {input.size(), 0};
  const std::size_t start = input.find_last_not_of(within, hit) + 1;
  return {start, std::min(input.size(), input.find_first_not_of(within, hit)) - start};
}

}  // namespace

std::string mutate(std::string input, std::mt19937& random) {
  if (input.empty()) return "0";
  const std::size_t place = random() % input.size(), other = random() % input.size();
  const std::size_t line = input.rfind('\n', place) + 1,
                    length = std::min(input.size(), input.find('\n', line)) + 1 - line;
  const auto number_at = [&](std::size_t at) {
    return run_at(input, at, "0123456789", "0123456789.-");
  };
  const auto word_at = [&](std::size_t at) {
    constexpr const char* letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";
    return run_at(input, at, letters, letters);
  };
  const auto copy = [&](auto to, auto from) {
    return input.replace(to.first, to.second, input.substr(from.first, from.second));
  };
  switch (random() % 10) {
    case 0:
      return input.erase(line, length);
    case 1:
      return input.insert(input.rfind('\n', other) + 1, input.substr(line, length));
    case 2:
      return input.substr(0, place);
    case 3:
      return input.replace(place, 1, 1, static_cast<char>(random()));
    case 4:
      return input.replace(place, 4,
                           std::array{binary(-1), binary(0), binary(INT32_MAX), binary(NAN),
                                      binary(3e38F)}[random() % 5]);
    case 5:
      return copy(word_at(place), word_at(other));
    case 6:
      return copy(number_at(place), number_at(other));
    default:
      return input.replace(number_at(place).first, number_at(place).second,
                           numbers[random() % numbers.size()]);
  }
}

}  // namespace weft::fuzz
