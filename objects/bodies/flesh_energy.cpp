#include "objects/bodies/flesh_energy.hpp"

#include <algorithm>

#include "framework/algebra/incidence.hpp"
#include "framework/model/state.hpp"

namespace weft {
namespace {

// In metres: how far a dent spreads, and the depth at which flesh is half as stiff.
constexpr double spread = 0.01, softening_depth = 0.002;
// The share of its stiffness that flesh keeps at any depth.
constexpr double least_share = 0.01;
// So that a vertex of no triangle is held too.
constexpr double least_area = 1e-6;

/// A spring on each vertex's deviation, and one on the difference along each edge, which keeps
/// dents smooth. Their stiffness is taken at the start of the step. It falls with the depth, so
/// that the pressure levels off, and cloth can still slide where a limb is deep inside the trunk.
class FleshEnergy final : public Energy {
 public:
  explicit FleshEnergy(const Model& model)
      : model_(model), targets_(model.first_obstacle_vertex()) {
    std::vector<double> areas(model.first_obstacle_vertex(), least_area);
    for (LocalIndex t = 0; t < std::ssize(model.mesh.triangles); ++t) {
      const Triangle& triangle = model.mesh.triangles[t];
      if (!model.object_of(triangle.vertices[0]).yields()) continue;
      for (int k = 0; k < 3; ++k) {
        const std::array ends{triangle.vertices[k], triangle.vertices[(k + 1) % 3]};
        areas[ends[0]] += triangle.rest_area() / 3;
        if (model.mesh.touches(ends) &&
            (triangle.neighbours[k] == no_index || triangle.neighbours[k] > t))
          links_.push_back({ends});
      }
    }
    for (LocalIndex v = 0; v < model.owned_count(); ++v) {
      if (model.object_of(v).yields()) anchors_.push_back({v, areas[v]});
    }
    narrow({});
  }

  std::string name() const override { return "flesh"; }
  void declare(HessianPattern& pattern) override {
    for (const Link& link : links_) pattern.scalars.add(link.ends);
  }
  void locate(const Linearization& storage) override {
    for (Link& link : links_)
      link.slot = storage.scalars.slot(std::ranges::min(link.ends), std::ranges::max(link.ends));
  }
  void narrow(const ActiveSet& active) override {
    anchor_incidence_.select(
        active, anchors_.size(), [&](std::size_t a) { return std::array{anchors_[a].vertex}; },
        active_anchors_);
    link_incidence_.select(
        active, links_.size(), [&](std::size_t k) { return links_[k].ends; }, active_links_);
  }

  void begin_step(const StepStart& start) override {
    model_.set_yielding_targets(start.state.time, targets_);
    std::vector<double> moduli(targets_.size()), pulls(targets_.size());
    for (LocalIndex v = 0; v < std::ssize(moduli); ++v) {
      const Object& object = model_.object_of(v);
      if (!object.yields()) continue;
      const double depth = norm(start.state.x[v] - targets_[v]);
      moduli[v] = model_.scene.obstacles[object.spec].yield_stiffness *
                  (least_share + (1 - least_share) / (1 + depth / softening_depth));
    }
    for (Link& link : links_) {
      const auto [a, b] = link.ends;
      link.stiffness = spread * spread / std::sqrt(3.0) * std::min(moduli[a], moduli[b]);
      pulls[a] += link.stiffness;
      pulls[b] += link.stiffness;
    }
    for (Anchor& anchor : anchors_) {
      anchor.stiffness = anchor.area * moduli[anchor.vertex];
      anchor.diagonal = anchor.stiffness + pulls[anchor.vertex];
    }
    model_.set_yielding_targets(start.end_time, targets_);
  }

  void add_value(std::span<const Vec3> x, Sum& sum) override {
    for (const std::int32_t a : active_anchors_) {
      const Anchor& anchor = anchors_[a];
      sum += anchor.stiffness / 2 * squared_norm(x[anchor.vertex] - targets_[anchor.vertex]);
    }
    for (const std::int32_t k : active_links_) {
      if (const Link& link = links_[k]; model_.mesh.owns(link.ends[0]))
        sum += link.stiffness / 2 * squared_norm(shear(link, x));
    }
  }

  void linearize(std::span<const Vec3> x, Linearization& sum) override {
    for (const std::int32_t a : active_anchors_) {
      const auto [v, area, stiffness, diagonal] = anchors_[a];
      sum.gradient[v] += stiffness * (x[v] - targets_[v]);
      for (int k = 0; k < 3; ++k) sum.elastic.diagonal(v)[k][k] += diagonal;
    }
    for (const std::int32_t k : active_links_) {
      const Link& link = links_[k];
      const Vec3 force = link.stiffness * shear(link, x);
      sum.add_gradient(link.ends[0], force);
      sum.add_gradient(link.ends[1], -force);
      sum.scalars[link.slot] -= link.stiffness;
    }
  }

 private:
  struct Anchor {
    LocalIndex vertex;
    double area, stiffness = 0;
    /// Its stiffness, and that of all its links.
    double diagonal = 0;
  };
  struct Link {
    std::array<LocalIndex, 2> ends;
    std::int32_t slot = 0;
    double stiffness = 0;
  };

  Vec3 shear(const Link& link, std::span<const Vec3> x) const {
    const auto [a, b] = link.ends;
    return (x[a] - targets_[a]) - (x[b] - targets_[b]);
  }

  const Model& model_;
  std::vector<Anchor> anchors_;
  std::vector<Link> links_;
  VertexField targets_;
  Incidence anchor_incidence_, link_incidence_;
  std::vector<std::int32_t> active_anchors_, active_links_;
};

}  // namespace

std::unique_ptr<Energy> flesh_energy(const Model& model) {
  return std::make_unique<FleshEnergy>(model);
}

}  // namespace weft
