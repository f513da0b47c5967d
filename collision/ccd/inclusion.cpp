#include <queue>
#include <vector>

#include "framework/core/registry.hpp"
#include "framework/geometry/box.hpp"
#include "framework/interfaces/ccd.hpp"
#include "framework/parallel/long_phase.hpp"

namespace weft {
namespace {

// A cell's bounds stay exact in doubles down to this width.
constexpr double narrowest = 0x1p-50;
// One query may take very long, so it looks for a stop signal after this many cells.
constexpr int cells_between_checks = 1024;

/// A box of time and of two coordinates on the primitives, in that order.
struct Cell {
  Vec3 low, width{1, 1, 1};

  /// The queue gives the earliest first, and of those the smallest.
  bool operator<(const Cell& other) const {
    return low.x != other.low.x
               ? low.x > other.low.x
               : width.x * width.y * width.z > other.width.x * other.width.y * other.width.z;
  }
};

using Corners = std::array<Vec3, 8>;

/// The vector between a point of each primitive is linear in each of a cell's three coordinates, so
/// over the cell it stays within the hull of its values at the corners. A cell is dropped only if
/// that hull is further from zero than the least distance and all rounding. What is left is
/// bisected, earliest first (after Wang et al. 2021).
class Search {
 public:
  explicit Search(const CcdQuery& query) : query_(query) {
    double largest = 0;
    for (int k = 0; k < 4; ++k) {
      for (int axis = 0; axis < 3; ++axis)
        largest = std::max(largest, std::abs(query.x[k][axis]) + std::abs(query.move[k][axis]));
    }
    // A corner's value and its product with a unit vector together err by under 128 roundings of
    // the largest coordinate, that of the move itself included. This allows twice as many.
    clearance_ = query.least + 0x1p-45 * (largest + query.least) + 1e-150;
  }

  double first_time(double tolerance, int most_cells) const {
    const bool has_margin = query_.enough > query_.least;
    const double fine = has_margin ? (query_.enough - query_.least) / 2 : tolerance;
    std::priority_queue<Cell> cells;
    cells.push({});
    for (int count = 0; !cells.empty(); ++count) {
      const Cell cell = cells.top();
      cells.pop();
      if (count % cells_between_checks == cells_between_checks - 1) abandon_if_asked();
      if (count == most_cells) return cell.low.x;
      const Corners corners = corners_of(cell);
      Box box;
      for (const Vec3& corner : corners) box.add(corner);
      if (squared_gap(box, {{}, {}}) > clearance_ * clearance_) continue;
      const Vec3 separation =
          closest(query_.kind, moved(query_.x, query_.move, cell.low.x)).separation;
      if (is_beyond(corners, separation) || is_beyond(corners, box.centre())) continue;
      // The plane between the closest points parts the whole cell at its start, and so for some
      // time after. Where surfaces slide with little room, halving them instead would never end.
      const int axis = has_margin && norm(separation) >= query_.enough ? 0 : widest_axis(corners);
      if (norm(box.size()) <= fine || cell.width[axis] <= narrowest ||
          (cell.low.x > 0 && norm(separation) < query_.enough))
        return cell.low.x;
      Cell half = cell;
      half.width[axis] /= 2;
      cells.push(half);
      half.low[axis] += half.width[axis];
      cells.push(half);
    }
    return 1;
  }

 private:
  /// A triangle is a square with one side collapsed.
  Corners corners_of(const Cell& cell) const {
    Corners corners;
    for (int i = 0; i < 2; ++i) {
      const auto [a, b, c, d] = moved(query_.x, query_.move, cell.low.x + i * cell.width.x);
      for (int j = 0; j < 2; ++j) {
        for (int k = 0; k < 2; ++k) {
          const double u = cell.low.y + j * cell.width.y, v = cell.low.z + k * cell.width.z;
          corners[i + 2 * j + 4 * k] = query_.kind == PairKind::edge_edge
                                           ? (a - c) + u * (b - a) - v * (d - c)
                                           : (a - b) - u * ((c - b) + v * (d - c));
        }
      }
    }
    return corners;
  }

  /// Any direction is safe, and a good one saves much bisection where surfaces slide.
  bool is_beyond(const Corners& corners, const Vec3& direction) const {
    const double length = norm(direction);
    return length > 1e-100 && std::ranges::all_of(corners, [&](const Vec3& corner) {
             return dot(corner, direction) > clearance_ * length;
           });
  }

  static int widest_axis(const Corners& corners) {
    std::array<double, 3> change{};
    for (int axis = 0; axis < 3; ++axis) {
      for (int k = 0; k < 8; ++k)
        change[axis] = std::max(change[axis], squared_norm(corners[k] - corners[k ^ 1 << axis]));
    }
    return static_cast<int>(std::ranges::max_element(change) - change.begin());
  }

  const CcdQuery& query_;
  double clearance_;
};

class Inclusion final : public Ccd {
 public:
  struct Options {
    double tolerance = 1e-6;
    int max_cells = 100000;
  };
  static void declare(Schema<Options>& schema) {
    schema.add(
        "tolerance", &Options::tolerance, above(0), "m",
        "Pairs that come this close may count as meeting, unless the response sets a margin.");
    schema.add("max_cells", &Options::max_cells, at_least(1),
               "After this many, a query gives the earliest time that is not ruled out.");
  }
  explicit Inclusion(Options options) : options_(options) {}

  void safe_times(std::span<const CcdQuery> queries, std::span<double> times) const override {
    std::ranges::transform(queries, times.begin(), [&](const CcdQuery& query) {
      return Search(query).first_time(options_.tolerance, options_.max_cells);
    });
  }

 private:
  Options options_;
};

const Registration<Ccd, Inclusion> entry{
    "inclusion",
    "Bisects time and both primitives. Provably conservative, with bounded work.",
    {.offers = {Ccd::keeps_distance}}};

}  // namespace
}  // namespace weft
