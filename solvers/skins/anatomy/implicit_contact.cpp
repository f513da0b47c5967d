#include "solvers/skins/anatomy/implicit_contact.hpp"

#include "solvers/skins/anatomy/bisect.hpp"

namespace weft {
namespace {

// No dent is deeper, and no bulge wider, than this share of the way to a primitive's skeleton.
constexpr double deepest_share = 0.6;
// A bulge whose field reached 1 would have no end.
constexpr double highest_bulge = 0.6;
constexpr int search_steps = 12;

}  // namespace

std::optional<ImplicitContact::Dent> ImplicitContact::dent(const Vec3& point,
                                                           const Vec3& normal) const {
  if (other_.field(point, padding_) <= 1) return std::nullopt;
  const double own = own_.field(point, padding_),
               reach = deepest_share * norm(point - own_.core_near(point));
  const auto is_outside = [&](double depth) {
    const Vec3 at = point - depth * normal;
    return own_.field(at, padding_) + std::min(0.0, 1 - other_.field(at, padding_)) <= own &&
           other_.field(at, padding_) > 1;
  };
  int k = 1;
  while (k < search_steps && is_outside(reach * k / search_steps)) ++k;
  const double depth = bisect(reach * (k - 1) / search_steps, reach * k / search_steps, is_outside);
  return Dent{depth, std::max(0.0, other_.field(point - depth * normal, padding_) - 1)};
}

double ImplicitContact::bulge(const Vec3& point, const Vec3& normal, double height) const {
  const auto added = [&](const Vec3& at) {
    const double field = other_.field(at, padding_);
    if (field > 1) return 1 - field;
    const Vec3 way = other_.core_near(at) - at;
    const double share =
        bisect(0, 1, [&](double s) { return other_.field(at + s * way, padding_) < 1; });
    const double slope = norm(other_.gradient(at + share * way, padding_)),
                 distance = share * norm(way),
                 width = std::min(27 * std::min(height, highest_bulge) / (4 * slope),
                                  deepest_share * (1 - share) * norm(way));
    return slope > 0 && distance < width ? slope * distance * std::pow(1 - distance / width, 2) : 0;
  };
  const double own = own_.field(point, padding_);
  if (own == 0 || added(point) <= 0) return 0;
  return bisect(0, 0.3 * norm(point - own_.core_near(point)), [&](double out) {
    const Vec3 at = point + out * normal;
    return own_.field(at, padding_) + std::min(own, 1.0) * added(at) > own;
  });
}

}  // namespace weft
