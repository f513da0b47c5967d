#include "framework/parallel/neighbours.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "framework/parallel/exchange.hpp"

namespace weft {
namespace {

using Cell = std::array<std::int64_t, 3>;

struct Claim {
  Cell cell;
  Box box;
  std::int64_t rank;
};

Cell cell_of(const Vec3& point, double size) {
  const auto along = [&](double x) {
    return static_cast<std::int64_t>(std::clamp(std::floor(x / size), -1e15, 1e15));
  };
  return {along(point.x), along(point.y), along(point.z)};
}

int home_of(const Cell& cell, int ranks) {
  std::uint64_t hash = 0;
  for (const std::int64_t k : cell) hash = (hash + k + 1) * 0x9E3779B97F4A7C15U;
  return static_cast<int>((hash >> 32) % ranks);
}

Mail<Claim> claim_cells(const Comm& comm, const Box& box, double size) {
  Mail<Claim> mail;
  const Cell low = cell_of(box.low, size), high = cell_of(box.high, size);
  for (Cell at = low; at[0] <= high[0]; ++at[0]) {
    for (at[1] = low[1]; at[1] <= high[1]; ++at[1]) {
      for (at[2] = low[2]; at[2] <= high[2]; ++at[2])
        mail[home_of(at, comm.size())].push_back({at, box, comm.rank()});
    }
  }
  return mail;
}

}  // namespace

std::vector<int> overlapping_ranks(const Comm& comm, const Box& box) {
  const bool is_empty = !is_finite(box.size());
  const double size = comm.max(is_empty ? 0 : box.size()[box.longest_axis()]) + 1e-9;
  const std::vector<Claim> claims =
      deliver(comm, is_empty ? Mail<Claim>() : claim_cells(comm, box, size));
  Mail<int> answers;
  for (const Claim& a : claims) {
    for (const Claim& b : claims) {
      // Of the cells that two boxes share, the lowest speaks.
      if (a.rank != b.rank && a.cell == b.cell && squared_gap(a.box, b.box) == 0 &&
          cell_of(max(a.box.low, b.box.low), size) == a.cell)
        answers[static_cast<int>(a.rank)].push_back(static_cast<int>(b.rank));
    }
  }
  std::vector<int> ranks = deliver(comm, std::move(answers));
  std::ranges::sort(ranks);
  return ranks;
}

}  // namespace weft
