#include <fmt/format.h>

#include "framework/core/noise.hpp"
#include "framework/core/registry.hpp"
#include "framework/parallel/long_phase.hpp"
#include "solvers/wrinkles/dense_mesh.hpp"
#include "solvers/wrinkles/guide_surface.hpp"

namespace weft {
namespace {

// Each vertex moves by this multiple of the mean of its corrections, and by this share of its last
// move.
constexpr double over_relaxation = 2, momentum = 0.9;
// The sweeps bear no more bending than this.
constexpr double stiffest = 0.7;
// A vertex goes sideways by at most this share of its shortest edge, so that the mesh cannot fold
// over.
constexpr double sideways_share = 0.2;

/// Müller and Chentanez (2010): position constraints on a fine mesh that is tied to the smooth
/// coarse surface, with no velocities. All are projected at once, so ranks do not matter.
///
/// Their bending constraint, on the distance between opposite vertices, does not resist the first
/// kinks of flat cloth, which then crinkles at the scale of its mesh. This one evens out the
/// curvature of the height, by as much as the fabric's bending length calls for.
class WrinkleMesh final : public Augmenter {
 public:
  struct Options {
    int refine = DenseMesh::usual_level, sweeps = 100;
    double rounding = GuideSurface::usual_rounding, reach = 0.01, bending = 0.3;
  };
  static void declare(Schema<Options>& schema) {
    DenseMesh::declare(schema);
    GuideSurface::declare(schema);
    schema.add("reach", &Options::reach, above(0, 1e3), "m",
               "How far a vertex may go from the coarse surface.");
    schema.add("sweeps", &Options::sweeps, between(1, 1e6), "Over the constraints, in each frame.");
    schema.add("bending", &Options::bending, between(0, 1), "",
               "The stiffness of bending, where the bending length is two edges.");
  }
  explicit WrinkleMesh(Options options) : options_(options) {}

  void attach(const Comm& comm, const Guide& guide) override {
    charts_ = std::make_unique<Charts>(guide);
    dense_ = std::make_unique<DenseMesh>(comm, guide, options_.refine);
    const LocalMesh& mesh = dense_->model().mesh;
    offsets_.resize(mesh.owned_count);
    valences_.resize(mesh.vertices.size());
    leeways_.assign(mesh.vertices.size(), HUGE_VAL);
    for (const Triangle& triangle : mesh.triangles) {
      for (int k = 0; k < 3; ++k) {
        if (triangle.leads(k)) link_side(triangle, k);
      }
    }
    for (LocalIndex v = 0; v < mesh.owned_count; ++v) {
      const double ratio = guide.fabric_of(dense_->places()[v].triangle).bending_length() /
                           (2 * dense_->model().spacing(v));
      bendings_.push_back(std::min(stiffest, options_.bending * ratio * ratio));
    }
  }

  DensePart augment(const GuideFrame& frame) override {
    const LocalMesh& mesh = dense_->model().mesh;
    const GuideSurface surface(charts_->guide(), frame.x, options_.rounding);
    const std::vector<Mat3> frames = triangle_frames(*charts_, frame.x);
    std::vector<Tether> tethers(mesh.owned_count);
    VertexField x(mesh.vertices.size()), moves(mesh.owned_count);
    const std::vector<double> seeds = seeds_for(frame);
    int swept = 0;
    const LongPhase phase("adding wrinkles", [&] {
      return fmt::format("sweep {} of {}", swept + 1, options_.sweeps);
    });
    for (LocalIndex v = 0; v < mesh.owned_count && !should_abandon(); ++v) {
      const Place& place = dense_->places()[v];
      const Vec3 base = surface.point(place), normal = surface.normal(place);
      tethers[v] = {base, normal, std::isfinite(frame.body.closest(base, options_.reach).distance)};
      x[v] = base + offsets_[v] * frames[place.triangle] +
             seeds[place.triangle] * noise(1, mesh.vertices[v].id) * normal;
    }
    for (; swept < options_.sweeps; ++swept) {
      stop_if_asked(dense_->model().comm);
      sweep(tethers, x, moves);
    }
    for (LocalIndex v = 0; v < mesh.owned_count; ++v)
      offsets_[v] = frames[dense_->places()[v].triangle] * (x[v] - tethers[v].base);
    return dense_->part(x);
  }

 private:
  struct Link {
    LocalIndex a, b;
    double length;
  };
  struct Tether {
    Vec3 base, normal;
    bool is_near_body;
  };

  void link_side(const Triangle& triangle, int k) {
    const LocalIndex a = triangle.vertices[k], b = triangle.vertices[(k + 1) % 3];
    if (!dense_->model().mesh.touches(std::array{a, b})) return;
    const double length = norm(triangle.rest[k] - triangle.rest[(k + 1) % 3]);
    links_.push_back({a, b, length});
    for (const LocalIndex v : {a, b}) {
      ++valences_[v];
      leeways_[v] = std::min(leeways_[v], sideways_share * length);
    }
  }

  /// For each coarse triangle, the height of the noise that lets it buckle where it has shrunk.
  std::vector<double> seeds_for(const GuideFrame& frame) const {
    std::vector<double> seeds(charts_->guide().triangle_count());
    for (std::int32_t t = 0; t < std::ssize(seeds); ++t)
      seeds[t] = charts_->guide().fabric_of(t).thickness *
                 std::clamp(10 * (1 - charts_->deformation(t, frame.x).stretches().y), 0.0, 1.0);
    return seeds;
  }

  /// Collective. Replaces each owned value by its excess over the mean of its neighbours.
  void take_excess(std::vector<double>& values) const {
    dense_->model().mesh.halo.update(values);
    std::vector<double> sums(values.size());
    for (const auto& [a, b, length] : links_) {
      sums[a] += values[b];
      sums[b] += values[a];
    }
    for (std::size_t v = 0; v < bendings_.size(); ++v) values[v] -= sums[v] / valences_[v];
  }

  void sweep(std::span<const Tether> tethers, VertexField& x, VertexField& moves) const {
    dense_->model().mesh.halo.update(x);
    VertexField corrections(x.size());
    for (const auto& [a, b, length] : links_) {
      const Vec3 apart = x[b] - x[a], pull = (1 - length / (norm(apart) + 1e-100)) / 2 * apart;
      corrections[a] += pull;
      corrections[b] -= pull;
    }
    std::vector<double> kinks(x.size());
    for (std::size_t v = 0; v < tethers.size(); ++v)
      kinks[v] = dot(x[v] - tethers[v].base, tethers[v].normal);
    take_excess(kinks);
    for (std::size_t v = 0; v < tethers.size(); ++v) kinks[v] *= bendings_[v];
    take_excess(kinks);

    for (std::size_t v = 0; v < tethers.size(); ++v) {
      const auto& [base, normal, is_near_body] = tethers[v];
      Vec3 offset = x[v] + momentum * moves[v] + over_relaxation / valences_[v] * corrections[v] -
                    kinks[v] * normal - base;
      const double height = dot(offset, normal);
      const Vec3 sideways = offset - height * normal;
      offset = (is_near_body ? std::max(0.0, height) : height) * normal +
               leeways_[v] / std::max(leeways_[v], norm(sideways)) * sideways;
      moves[v] = base + options_.reach / std::max(options_.reach, norm(offset)) * offset - x[v];
      x[v] += moves[v];
    }
  }

  Options options_;
  std::unique_ptr<Charts> charts_;
  std::unique_ptr<DenseMesh> dense_;
  std::vector<Link> links_;
  std::vector<double> valences_, leeways_, bendings_;
  /// Of owned vertices, in the frames of their coarse triangles.
  VertexField offsets_;
};

const Registration<Augmenter, WrinkleMesh> entry{
    "wrinkle-mesh",
    "A fine mesh that keeps its edge lengths, near the coarse surface. A baseline."};

}  // namespace
}  // namespace weft
