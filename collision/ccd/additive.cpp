#include "framework/core/registry.hpp"
#include "framework/interfaces/ccd.hpp"

namespace weft {
namespace {

constexpr int most_advances = 200;

/// With no margin, an advance would end on the other primitive, and rounding could take it through.
CcdQuery with_margin(CcdQuery query) {
  double size = 0;
  for (int k = 0; k < 4; ++k) size = std::max(size, norm(query.x[k]) + norm(query.move[k]));
  query.least += 1e-12 * size;
  query.enough = query.least + 1e-12 * size;
  return query;
}

/// Conservative advancement (Li, Kaufman and Jiang 2021). Each advance takes the longer of their
/// bound, from the fastest relative speed, and the time for which the plane between the closest
/// points still parts the two. The second lets sliding pairs finish in one advance.
double safe_time(const CcdQuery& query) {
  const int first_count = query.kind == PairKind::edge_edge ? 2 : 1;
  double t = 0;
  for (int advance = 0; advance < most_advances; ++advance) {
    const PairPoints x = moved(query.x, query.move, t);
    const Vec3 separation = closest(query.kind, x).separation;
    const double distance = norm(separation);
    if (distance <= query.least || (advance > 0 && distance < query.enough)) break;
    const Vec3 normal = separation / distance;
    double parted = HUGE_VAL, speed2 = 0;
    for (int i = 0; i < first_count; ++i) {
      for (int j = first_count; j < 4; ++j) {
        const Vec3 relative = query.move[i] - query.move[j];
        const double room = dot(x[i] - x[j], normal) - query.least,
                     closing = -dot(relative, normal);
        speed2 = std::max(speed2, squared_norm(relative));
        if (room <= 0) {
          parted = 0;
        } else if (closing * (1 - t) > room) {
          parted = std::min(parted, room / closing);
        }
      }
    }
    if (std::isinf(parted)) return 1;
    t += std::max(parted, (distance - query.least) / std::sqrt(speed2));
    if (t >= 1) return 1;
  }
  return t;
}

class Additive final : public Ccd {
 public:
  void safe_times(std::span<const CcdQuery> queries, std::span<double> times) const override {
    std::ranges::transform(queries, times.begin(), [](const CcdQuery& query) {
      return query.enough > query.least ? safe_time(query) : safe_time(with_margin(query));
    });
  }
};

const Registration<Ccd, Additive> entry{"additive",
                                        "Advances each pair by lower bounds on its time of impact.",
                                        {.offers = {Ccd::keeps_distance}}};

}  // namespace
}  // namespace weft
