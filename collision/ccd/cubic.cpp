#include "framework/core/registry.hpp"
#include "framework/interfaces/ccd.hpp"

namespace weft {
namespace {

/// Six times the volume between the four vertices, by powers of time.
struct Volume {
  std::array<double, 4> c{};

  explicit Volume(const CcdQuery& query) {
    const Vec3 u = query.x[1] - query.x[0], v = query.x[2] - query.x[0],
               w = query.x[3] - query.x[0];
    const Vec3 du = query.move[1] - query.move[0], dv = query.move[2] - query.move[0],
               dw = query.move[3] - query.move[0];
    const Vec3 n0 = cross(u, v), n1 = cross(u, dv) + cross(du, v), n2 = cross(du, dv);
    c = {dot(n0, w), dot(n0, dw) + dot(n1, w), dot(n1, dw) + dot(n2, w), dot(n2, dw)};
  }

  double operator()(double t) const { return c[0] + t * (c[1] + t * (c[2] + t * c[3])); }

  /// Times from 0 to 1, between which it only rises or only falls.
  std::array<double, 4> knots() const {
    const double discriminant = c[2] * c[2] - 3 * c[3] * c[1];
    if (discriminant < 0) return {0, 0, 0, 1};
    const double q = -(c[2] + std::copysign(std::sqrt(discriminant), c[2]));
    const auto within = [](double t) { return t > 0 && t < 1 ? t : 0; };
    const double first = within(q / (3 * c[3])), second = within(c[1] / q);
    return {0, std::min(first, second), std::max(first, second), 1};
  }

  /// The last time before a change of sign.
  double root(double from, double to) const {
    const bool rises = (*this)(from) < 0;
    for (int halving = 0; halving < 52; ++halving) {
      const double middle = (from + to) / 2;
      (((*this)(middle) < 0) == rises ? from : to) = middle;
    }
    return from;
  }
};

/// Four points can meet only when they lie in one plane, which is a cubic in time (Provot 1997). At
/// each root, and at the end, the pair is tested for being close (Bridson, Fedkiw and Anderson
/// 2002). Rounding can lose a root, and motion within one plane has none to find.
class Cubic final : public Ccd {
 public:
  struct Options {
    double tolerance = 1e-6;
  };
  static void declare(Schema<Options>& schema) {
    schema.add("tolerance", &Options::tolerance, at_least(0), "m",
               "Pairs this close at a root count as meeting.");
  }
  explicit Cubic(Options options) : options_(options) {}

  void safe_times(std::span<const CcdQuery> queries, std::span<double> times) const override {
    std::ranges::transform(queries, times.begin(),
                           [&](const CcdQuery& query) { return first_time(query); });
  }

 private:
  double first_time(const CcdQuery& query) const {
    const auto is_close = [&](double t) {
      return norm(closest(query.kind, moved(query.x, query.move, t)).separation) <=
             query.least + options_.tolerance;
    };
    const Volume volume(query);
    const std::array<double, 4> knots = volume.knots();
    for (int k = 0; k < 3; ++k) {
      const double from = volume(knots[k]), to = volume(knots[k + 1]);
      if (from != 0 && (from < 0) == (to < 0)) continue;
      if (const double root = from == 0 ? knots[k] : volume.root(knots[k], knots[k + 1]);
          is_close(root))
        return root;
    }
    return is_close(1) ? std::nextafter(1.0, 0.0) : 1;
  }

  Options options_;
};

const Registration<Ccd, Cubic> entry{
    "cubic", "Solves for the times at which a pair is coplanar. Fast, but it can miss."};

}  // namespace
}  // namespace weft
