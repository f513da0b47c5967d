#include "framework/core/registry.hpp"
#include "framework/core/smoothstep.hpp"
#include "solvers/wrinkles/dense_mesh.hpp"
#include "solvers/wrinkles/guide_surface.hpp"
#include "solvers/wrinkles/tension_field/phases.hpp"

namespace weft {
namespace {

// A wave needs this many of the dense mesh's edges.
constexpr double edges_per_wave = 5;
// Where the waves of a triangle's corners cancel to about the root of this, a wrinkle branches or
// ends.
constexpr double branch_core = 0.15;
// Cloth that presses on the body with this many times its weight has wrinkles of half the height.
// The number is fitted to dense simulations of cotton garments.
constexpr double flattening_pressure = 8;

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
    phases_.emplace(guide);
    dense_.emplace(comm, guide, options_.refine);
  }

  DensePart augment(const GuideFrame& frame) override {
    const GuideSurface surface(charts_->guide(), frame.x, options_.rounding);
    waves_ = find_waves(*charts_, frame.x, std::ldexp(edges_per_wave, -options_.refine));
    phases_->update(frame.x, waves_);
    lay_on_body(frame);
    VertexField x(dense_->model().owned_count());
    for (std::size_t v = 0; v < x.size(); ++v) x[v] = wrinkled(surface, dense_->places()[v]);
    return dense_->part(x);
  }

 private:
  /// Near the body a wrinkle stands on its troughs. Cloth that is pulled tight around the body, as
  /// a waistband is, gets lower wrinkles than the coarse mesh's compression calls for.
  void lay_on_body(const GuideFrame& frame) {
    const std::vector<Vec3> normals = vertex_normals(charts_->guide().mesh.triangles, frame.x);
    lifts_.assign(waves_.size(), 0);
    for (std::size_t v = 0; v < waves_.size(); ++v) {
      Wave& wave = waves_[v];
      const auto [place, distance] = frame.body.closest(frame.x[v], wave.amplitude);
      if (distance >= wave.amplitude) continue;
      const double side = dot(normals[v],
                              unit_or_zero(frame.x[v] - point_at(frame.body.mesh(), place))),
                   pressure = std::max(0.0, side * wave.pressure) * (1 - distance / wave.amplitude),
                   share = 1 / (1 + std::pow(pressure / flattening_pressure, 2));
      wave.amplitude *= share;
      wave.lean *= share * share;
      lifts_[v] = std::max(0.0, wave.amplitude - distance) * side;
    }
  }

  /// Blends the plane waves that go out from the corners of a place's triangle.
  Vec3 wrinkled(const GuideSurface& surface, const Place& place) const {
    const auto& corners = charts_->guide().mesh.triangles[place.triangle];
    const Vec3 flat = surface.flat_point(place), &first = waves_[corners[0]].vector;
    std::complex<double> phase;
    double weights = 0, amplitude = 0, lift = 0;
    Vec3 lean;
    for (int k = 0; k < 3; ++k) {
      const VertexId v = corners[k];
      const Wave& wave = waves_[v];
      const bool is_opposed = dot(wave.vector, first) < 0;
      const std::complex<double> here =
          (*phases_)[v] * std::polar(1.0, dot(wave.vector, flat - surface.x()[v]));
      const double weight = smoothstep(place.weights[k]) * wave.amplitude;
      phase += weight * (is_opposed ? std::conj(here) : here);
      weights += weight;
      amplitude += place.weights[k] * wave.amplitude;
      lift += place.weights[k] * lifts_[v];
      lean += (is_opposed ? -1 : 1) * place.weights[k] * wave.lean * unit_or_zero(wave.vector);
    }
    if (weights == 0) return surface.point(place);
    phase /= weights;
    phase *= std::sqrt((1 + branch_core) / (std::norm(phase) + branch_core));
    return surface.point(place) + (lift + amplitude * phase.real()) * surface.normal(place) +
           (phase * phase).imag() * lean;
  }

  Options options_;
  std::optional<Charts> charts_;
  std::optional<Phases> phases_;
  std::optional<DenseMesh> dense_;
  std::vector<Wave> waves_;
  std::vector<double> lifts_;
};

const Registration<Augmenter, TensionFieldWrinkles> entry{
    "tension-field",
    "Waves that take up the lost length, with a wavelength that follows from the fabric and the "
    "tension."};

}  // namespace
}  // namespace weft
