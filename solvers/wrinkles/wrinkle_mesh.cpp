#include <fmt/format.h>

#include "framework/core/noise.hpp"
#include "framework/core/registry.hpp"
#include "framework/parallel/long_phase.hpp"
#include "solvers/materials/hinge_angle.hpp"
#include "solvers/wrinkles/dense_mesh.hpp"
#include "solvers/wrinkles/guide_surface.hpp"

namespace weft {
namespace {

// Each vertex moves by this multiple of the mean of its corrections, which the sweeps just bear.
constexpr double over_relaxation = 2;
// A vertex goes sideways by at most this share of its shortest edge, so that the mesh cannot fold
// over.
constexpr double sideways_share = 0.2;

/// Müller and Chentanez (2010): position constraints on a fine mesh that is tied to the smooth
/// coarse surface, with no velocities. All are projected at once, so ranks do not matter.
class WrinkleMesh final : public Augmenter {
 public:
  struct Options {
    int refine = DenseMesh::usual_level, sweeps = 20;
    double rounding = GuideSurface::usual_rounding, reach = 0.01, bending = 0.3;
  };
  static void declare(Schema<Options>& schema) {
    DenseMesh::declare(schema);
    GuideSurface::declare(schema);
    schema.add("reach", &Options::reach, above(0, 1e3), "m",
               "How far a vertex may go from the coarse surface.");
    schema.add("sweeps", &Options::sweeps, between(1, 1e6), "Over the constraints, in each frame.");
    schema.add("bending", &Options::bending, between(0, 1), "",
               "The stiffness between opposite vertices, over that of an edge.");
  }
  explicit WrinkleMesh(Options options) : options_(options) {}

  void attach(const Comm& comm, const Guide& guide) override {
    charts_ = std::make_unique<Charts>(guide);
    dense_ = std::make_unique<DenseMesh>(comm, guide, options_.refine);
    const LocalMesh& mesh = dense_->model().mesh;
    offsets_.resize(mesh.owned_count);
    stiffnesses_.resize(mesh.vertices.size());
    leeways_.assign(mesh.vertices.size(), HUGE_VAL);
    for (LocalIndex t = 0; t < std::ssize(mesh.triangles); ++t) {
      for (int k = 0; k < 3; ++k) {
        if (const LocalIndex other = mesh.triangles[t].neighbours[k];
            other == no_index || other > t)
          link_side(mesh.triangles[t], k);
      }
    }
  }

  DensePart augment(const GuideFrame& frame) override {
    const LocalMesh& mesh = dense_->model().mesh;
    const GuideSurface surface(charts_->guide(), frame.x, options_.rounding);
    const std::vector<Mat3> frames = triangle_frames(*charts_, frame.x);
    std::vector<Tether> tethers(mesh.owned_count);
    VertexField x(mesh.vertices.size());
    int swept = 0;
    const LongPhase phase("adding wrinkles", [&] {
      return fmt::format("sweep {} of {}", swept + 1, options_.sweeps);
    });
    for (LocalIndex v = 0; v < mesh.owned_count && !should_abandon(); ++v) {
      const Place& place = dense_->places()[v];
      const Vec3 base = surface.point(place), normal = surface.normal(place);
      tethers[v] = {base, normal, std::isfinite(frame.body.closest(base, options_.reach).distance)};
      x[v] = base + offsets_[v] * frames[place.triangle] +
             0.01 * charts_->guide().fabric.thickness * noise(1, mesh.vertices[v].id) * normal;
    }
    for (; swept < options_.sweeps; ++swept) {
      stop_if_asked(dense_->model().comm);
      sweep(tethers, x);
    }
    for (LocalIndex v = 0; v < mesh.owned_count; ++v)
      offsets_[v] = frames[dense_->places()[v].triangle] * (x[v] - tethers[v].base);
    return dense_->part(x);
  }

 private:
  struct Link {
    LocalIndex a, b;
    double length, stiffness;
  };
  struct Tether {
    Vec3 base, normal;
    bool is_near_body;
  };

  void link_side(const Triangle& triangle, int k) {
    const LocalMesh& mesh = dense_->model().mesh;
    const auto link = [&](LocalIndex a, LocalIndex b, double length, double stiffness) {
      if (!mesh.owns(a) && !mesh.owns(b)) return;
      links_.push_back({a, b, length, stiffness});
      stiffnesses_[a] += stiffness;
      stiffnesses_[b] += stiffness;
      for (const LocalIndex v : {a, b})
        leeways_[v] = std::min(leeways_[v], sideways_share * length);
    };
    const LocalIndex a = triangle.vertices[k], b = triangle.vertices[(k + 1) % 3];
    link(a, b, norm(triangle.rest[k] - triangle.rest[(k + 1) % 3]), 1);
    if (triangle.neighbours[k] == no_index) return;
    // Unfolded, with the side along the first axis.
    const auto wing_of = [&](const Triangle& of) {
      const Vec3 from = of.rest[of.corner(a)], along = normalized(of.rest[of.corner(b)] - from);
      const Vec3 tip = of.rest[3 - of.corner(a) - of.corner(b)] - from;
      return Planar(dot(tip, along), norm(cross(tip, along)));
    };
    link(triangle.vertices[(k + 2) % 3], vertex_across(mesh, triangle, k),
         length_of(wing_of(triangle) - std::conj(wing_of(mesh.triangles[triangle.neighbours[k]]))),
         options_.bending);
  }

  void sweep(std::span<const Tether> tethers, VertexField& x) const {
    dense_->model().mesh.halo.update(x);
    VertexField corrections(x.size());
    for (const auto& [a, b, length, stiffness] : links_) {
      const Vec3 apart = x[b] - x[a],
                 pull = stiffness / 2 * (1 - length / (norm(apart) + 1e-100)) * apart;
      corrections[a] += pull;
      corrections[b] -= pull;
    }
    for (std::size_t v = 0; v < tethers.size(); ++v) {
      const auto& [base, normal, is_near_body] = tethers[v];
      Vec3 offset = x[v] + over_relaxation / stiffnesses_[v] * corrections[v] - base;
      const double height = dot(offset, normal);
      const Vec3 sideways = offset - height * normal;
      offset = (is_near_body ? std::max(0.0, height) : height) * normal +
               leeways_[v] / std::max(leeways_[v], norm(sideways)) * sideways;
      x[v] = base + options_.reach / std::max(options_.reach, norm(offset)) * offset;
    }
  }

  Options options_;
  std::unique_ptr<Charts> charts_;
  std::unique_ptr<DenseMesh> dense_;
  std::vector<Link> links_;
  std::vector<double> stiffnesses_, leeways_;
  /// Of owned vertices, in the frames of their coarse triangles.
  VertexField offsets_;
};

const Registration<Augmenter, WrinkleMesh> entry{
    "wrinkle-mesh",
    "A fine mesh that keeps its edge lengths, near the coarse surface. A baseline."};

}  // namespace
}  // namespace weft
