#include "solvers/catenary/slab.hpp"

#include <algorithm>

namespace weft {

Slab::Slab(const Comm& ranks, std::int64_t columns, std::int64_t all_rows, const Vec2& cell)
    : comm(ranks), nx(columns), ny(all_rows), spacing(cell), halo(ranks) {
  const std::int64_t begin = comm.rank() * rows_per_rank(),
                     end = std::min(ny, begin + rows_per_rank());
  if (begin < end) {
    first_row = std::max<std::int64_t>(0, begin - margin);
    rows = std::min(ny, end + margin) - first_row;
    first_own = begin - first_row;
    end_own = end - first_row;
  }
  std::vector<Ghost> ghosts;
  for (std::int64_t n = 0; n < nx * rows; ++n) {
    if (n < nx * first_own || n >= nx * end_own)
      ghosts.push_back({static_cast<LocalIndex>(n), address(nx * first_row + n)});
  }
  halo = Halo(comm, ghosts);
}

Address Slab::address(std::int64_t number) const {
  const std::int64_t rank = number / nx / rows_per_rank(),
                     first = std::max<std::int64_t>(0, rank * rows_per_rank() - margin);
  return {static_cast<int>(rank), static_cast<LocalIndex>(number - nx * first)};
}

}  // namespace weft
