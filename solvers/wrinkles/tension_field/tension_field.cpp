#include "framework/core/registry.hpp"
#include "solvers/wrinkles/dense_mesh.hpp"
#include "solvers/wrinkles/tension_field/wave_field.hpp"

namespace weft {
namespace {

// A wave needs this many of the dense mesh's edges.
constexpr double edges_per_wave = 5;
// Cloth that presses on the body with this many times its weight has wrinkles of half the height.
// The number is fitted to dense simulations of cotton garments.
constexpr double flattening_pressure = 8;

struct BodyNearby {
  double distance = HUGE_VAL;
  /// The cosine between the cloth's normal and the direction away from the body.
  double side = 0;
};

BodyNearby body_near(const MeshSearch& body, const Vec3& point, const Vec3& normal, double reach) {
  const auto [place, distance] = body.closest(point, reach);
  if (distance >= reach) return {};
  return {distance, dot(normal, unit_or_zero(point - point_at(body.mesh(), place)))};
}

/// Cloth that is pulled tight around the body, as a waistband is, gets lower wrinkles than the
/// coarse mesh's compression calls for.
void flatten(Wave& wave, const BodyNearby& body) {
  if (body.distance >= wave.amplitude) return;
  const double pressure =
                   std::max(0.0, body.side * wave.pressure) * (1 - body.distance / wave.amplitude),
               share = 1 / (1 + std::pow(pressure / flattening_pressure, 2));
  wave.amplitude *= share;
  wave.lean *= share * share;
}

/// Wrinkles from an amplitude and a complex phase on the coarse mesh, after Chen, Chen, Kaufman,
/// Skouras and Vouga (2021) and Chen, Kaufman, Skouras and Vouga (2023).
class TensionFieldWrinkles final : public Augmenter {
 public:
  struct Options {
    int refine = DenseMesh::usual_level;
    double rounding = GuideSurface::usual_rounding;
  };
  static void declare(Schema<Options>& schema) {
    DenseMesh::declare(schema);
    GuideSurface::declare(schema);
  }
  explicit TensionFieldWrinkles(Options options) : options_(options) {}

  void attach(const Comm& comm, const Guide& guide) override {
    charts_.emplace(guide);
    first_.emplace(guide);
    second_.emplace(guide);
    dense_.emplace(comm, guide, options_.refine);
  }

  DensePart augment(const GuideFrame& frame) override {
    const GuideSurface surface(charts_->guide(), frame.x, options_.rounding);
    std::vector<Wave> waves = find_waves(*charts_, frame.x, surface.normals(),
                                         std::ldexp(edges_per_wave, -options_.refine)),
                      seconds(waves.size());
    std::vector<double> lifts(waves.size());
    for (std::size_t v = 0; v < waves.size(); ++v) {
      const Vec3& normal = surface.normals()[v];
      const BodyNearby body =
          body_near(frame.body, frame.x[v], normal, waves[v].amplitude / second_wavenumber);
      flatten(waves[v], body);
      seconds[v] = split_off(waves[v], normal);
      // Near the body a wrinkle stands on its troughs.
      lifts[v] =
          std::max(0.0, std::hypot(waves[v].amplitude, seconds[v].amplitude) - body.distance) *
          body.side;
    }
    first_->update(frame.x, std::move(waves));
    second_->update(frame.x, std::move(seconds));
    VertexField x(dense_->model().owned_count());
    for (std::size_t v = 0; v < x.size(); ++v) {
      const Place& place = dense_->places()[v];
      const auto [a, b, c] = charts_->guide().mesh.triangles[place.triangle];
      x[v] = surface.point(place) +
             dot(place.weights, Vec3{lifts[a], lifts[b], lifts[c]}) * surface.normal(place) +
             first_->offset(surface, place) + second_->offset(surface, place);
    }
    return dense_->part(x);
  }

 private:
  Options options_;
  std::optional<Charts> charts_;
  std::optional<WaveField> first_, second_;
  std::optional<DenseMesh> dense_;
};

const Registration<Augmenter, TensionFieldWrinkles> entry{
    "tension-field",
    "Waves that take up the lost length, with a wavelength that follows from the fabric and the "
    "tension."};

}  // namespace
}  // namespace weft
