#include "framework/core/registry.hpp"
#include "framework/parallel/long_phase.hpp"
#include "solvers/wrinkles/dense_mesh.hpp"
#include "solvers/wrinkles/guide_surface.hpp"
#include "solvers/wrinkles/height_patterns.hpp"

namespace weft {
namespace {

constexpr int texels = 64;  // to a triangle
// A pattern's weight is the shrinkage along it to this power, so that the fittest one stands out.
constexpr double sharpness = 8;

/// Evenly spread, but on no lattice, with which a pattern's stripes could beat.
Vec3 texel_weights(int k) {
  const double u = std::fmod(0.5 + 0.7548776662 * k, 1), v = std::fmod(0.5 + 0.5698402910 * k, 1);
  return u + v < 1 ? Vec3{1 - u - v, u, v} : Vec3{u + v - 1, 1 - u, 1 - v};
}

/// Hadap, Bangerter, Volino and Magnenat-Thalmann (1999): height patterns, scaled so that each
/// triangle keeps its area. Solving that exactly is weft's own.
class Texture final : public Augmenter {
 public:
  struct Options {
    int refine = DenseMesh::usual_level;
    double rounding = GuideSurface::usual_rounding, size = 0, at_rest = 0;
  };
  static void declare(Schema<Options>& schema) {
    DenseMesh::declare(schema);
    GuideSurface::declare(schema);
    schema.add("size", &Options::size, between(0, 1e3), "m",
               "The wavelength of the built-in patterns, or the height of white in painted ones; 0 "
               "for 100 thicknesses.");
    schema.add("at_rest", &Options::at_rest, between(0, 100), "",
               "The factor on the patterns in cloth that is not deformed.");
  }
  explicit Texture(Options options) : options_(options) {}

  void attach(const Comm& comm, const Guide& guide) override {
    charts_ = std::make_unique<Charts>(guide);
    patterns_ = std::make_unique<HeightPatterns>(*charts_, options_.size);
    dense_ = std::make_unique<DenseMesh>(comm, guide, options_.refine);
    const Blocks mine(comm, guide.triangle_count());
    const LongPhase phase("sampling the wrinkle patterns");
    for (auto t = static_cast<std::int32_t>(mine.begin()); t < mine.end() && !should_abandon();
         ++t) {
      for (std::size_t p = 0; p < patterns_->count(); ++p) {
        Sampled& sampled = sampled_.emplace_back();
        Planar doubled;
        for (int k = 0; k < texels; ++k) {
          const Planar gradient =
              patterns_->suits(p, t) ? patterns_->gradient(p, {t, texel_weights(k)}) : 0;
          sampled.gradients[k] = gradient;
          doubled += gradient * gradient;
        }
        sampled.main = std::sqrt(doubled / double{texels});
      }
    }
    stop_if_asked(comm);
  }

  DensePart augment(const GuideFrame& frame) override {
    const LongPhase phase("adding wrinkles");
    const Guide& guide = charts_->guide();
    const GuideSurface surface(guide, frame.x, options_.rounding);
    const std::vector<double> factors = vertex_factors(frame.x);
    const std::size_t count = patterns_->count();
    VertexField x(dense_->model().owned_count());
    for (std::size_t v = 0; v < x.size(); ++v) {
      if (v % 1024 == 0 && should_abandon()) break;
      const Place& place = dense_->places()[v];
      const auto [a, b, c] = guide.mesh.triangles[place.triangle];
      double height = 0;
      for (std::size_t p = 0; p < count; ++p) {
        if (const double factor =
                dot(place.weights,
                    {factors[a * count + p], factors[b * count + p], factors[c * count + p]});
            factor > 0)
          height += factor * patterns_->height(p, place);
      }
      x[v] = surface.point(place) + height * surface.normal(place);
    }
    stop_if_asked(dense_->model().comm);
    return dense_->part(x);
  }

 private:
  /// One pattern on one triangle.
  struct Sampled {
    std::array<std::complex<float>, texels> gradients;
    Planar main;
  };

  void find_factors(const Deformation& f, std::span<const Sampled> patterns,
                    std::span<double> factors) const {
    std::array<Planar, texels> mixed{};
    for (std::size_t p = 0; p < patterns.size(); ++p) {
      const double slope = length_of(patterns[p].main),
                   shrinkage = 1 - slope / std::sqrt(squared_slope(f, patterns[p].main));
      factors[p] = slope * ((shrinkage > 0 ? shrinkage : 0) + 1e-6);
    }
    const double best = std::ranges::max(factors) + 1e-300;
    for (std::size_t p = 0; p < patterns.size(); ++p) {
      factors[p] = std::pow(factors[p] / best, sharpness);
      for (int k = 0; k < texels; ++k) mixed[k] += factors[p] * Planar(patterns[p].gradients[k]);
    }
    const double factor = area_keeping_factor(f, mixed, options_.at_rest);
    for (double& each : factors) each *= factor;
  }

  /// Collective. For each coarse vertex and pattern, the mean over its triangles.
  std::vector<double> vertex_factors(std::span<const Vec3> x) const {
    const Guide& guide = charts_->guide();
    const Comm& comm = dense_->model().comm;
    const std::size_t count = patterns_->count();
    std::vector<double> by_triangle(count * guide.triangle_count()), sums(count * x.size()),
        areas(x.size());
    const Blocks mine(comm, guide.triangle_count());
    for (auto t = static_cast<std::int32_t>(mine.begin()); t < mine.end() && !should_abandon(); ++t)
      find_factors(charts_->deformation(t, x),
                   std::span(sampled_).subspan(count * (t - mine.begin()), count),
                   std::span(by_triangle).subspan(count * t, count));
    comm.sum_each(by_triangle);
    for (std::int32_t t = 0; t < guide.triangle_count(); ++t) {
      const double area = norm(area_vector(guide.rest[t]));
      for (const VertexId v : guide.mesh.triangles[t]) {
        areas[v] += area;
        for (std::size_t p = 0; p < count; ++p)
          sums[count * v + p] += area * by_triangle[count * t + p];
      }
    }
    for (std::size_t k = 0; k < sums.size(); ++k) sums[k] /= areas[k / count];
    return sums;
  }

  Options options_;
  std::unique_ptr<Charts> charts_;
  std::unique_ptr<HeightPatterns> patterns_;
  std::unique_ptr<DenseMesh> dense_;
  /// For this rank's block of the guide's triangles.
  std::vector<Sampled> sampled_;
};

const Registration<Augmenter, Texture> entry{
    "texture", "Height patterns that rise where a triangle loses area. A baseline."};

}  // namespace
}  // namespace weft
