#include "framework/mesh/front_order.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

namespace weft {
namespace {

constexpr LocalIndex grid_side = 20, grid_size = grid_side * grid_side;

std::vector<LocalIndex> counting_to(LocalIndex count) {
  std::vector<LocalIndex> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

/// The edges of square grids of triangles, whose vertices have these numbers, row by row.
std::vector<VertexLink> grid_links(const std::vector<LocalIndex>& numbers) {
  std::vector<VertexLink> links;
  for (LocalIndex v = 0; v < std::ssize(numbers); ++v) {
    const bool has_right = (v + 1) % grid_side != 0,
               has_above = v % grid_size + grid_side < grid_size;
    if (has_right) links.emplace_back(numbers[v], numbers[v + 1]);
    if (has_above) links.emplace_back(numbers[v], numbers[v + grid_side]);
    if (has_right && has_above) links.emplace_back(numbers[v], numbers[v + grid_side + 1]);
  }
  return links;
}

TEST(FrontOrder, LeavesAGridAsItIs) {
  const std::vector<LocalIndex> in_rows = counting_to(grid_size);
  EXPECT_EQ(number_in_fronts(grid_size, grid_links(in_rows)), in_rows);
  EXPECT_TRUE(number_in_fronts(0, {}).empty());
}

TEST(FrontOrder, BringsScatteredNeighboursTogetherAndKeepsThePiecesInOrder) {
  std::vector<LocalIndex> scattered = counting_to(2 * grid_size);
  std::mt19937 random(1);
  std::shuffle(scattered.begin(), scattered.begin() + grid_size, random);
  std::shuffle(scattered.begin() + grid_size, scattered.end(), random);
  const std::vector<VertexLink> links = grid_links(scattered);
  // The last vertex has no neighbour.
  const LocalIndex count = 2 * grid_size + 1;
  const std::vector<LocalIndex> numbers = number_in_fronts(count, links);

  EXPECT_TRUE(std::ranges::is_permutation(numbers, counting_to(count)));
  for (LocalIndex v = 0; v < count; ++v) EXPECT_EQ(numbers[v] / grid_size, v / grid_size);
  for (const auto& [a, b] : links) EXPECT_LE(std::abs(numbers[a] - numbers[b]), 4 * grid_side);
}

}  // namespace
}  // namespace weft
