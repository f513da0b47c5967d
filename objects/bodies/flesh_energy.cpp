#include "objects/bodies/flesh_energy.hpp"

#include <algorithm>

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
  }

  std::string name() const override { return "flesh"; }
  void declare(HessianPattern& pattern) override {
    for (const Link& link : links_) pattern.scalars.add(link.ends);
  }
  void locate(const Linearization& storage) override {
    for (Link& link : links_)
      link.slot = storage.scalars.slot(std::ranges::min(link.ends), std::ranges::max(link.ends));
  }
  void narrow(const ActiveSet& active) override { active_ = active; }

  void begin_step(const StepStart& start) override {
    model_.set_yielding_targets(start.state.time, targets_);
    const auto modulus = [&](LocalIndex v) {
      const double depth = norm(start.state.x[v] - targets_[v]);
      return model_.scene.obstacles[model_.object_of(v).spec].yield_stiffness *
             (least_share + (1 - least_share) / (1 + depth / softening_depth));
    };
    for (Anchor& anchor : anchors_) anchor.stiffness = anchor.area * modulus(anchor.vertex);
    for (Link& link : links_)
      link.stiffness =
          spread * spread / std::sqrt(3.0) * std::min(modulus(link.ends[0]), modulus(link.ends[1]));
    model_.set_yielding_targets(start.end_time, targets_);
  }

  void add_value(std::span<const Vec3> x, Sum& sum) override {
    for (const Anchor& anchor : anchors_) {
      if (active_.has(anchor.vertex))
        sum += anchor.stiffness / 2 * squared_norm(x[anchor.vertex] - targets_[anchor.vertex]);
    }
    for (const Link& link : links_) {
      if (active_.has_any(link.ends) && model_.mesh.owns(link.ends[0]))
        sum += link.stiffness / 2 * squared_norm(shear(link, x));
    }
  }

  void linearize(std::span<const Vec3> x, Linearization& sum) override {
    const auto add = [&](LocalIndex v, double stiffness, const Vec3& stretch) {
      if (!model_.mesh.owns(v)) return;
      sum.gradient[v] += stiffness * stretch;
      for (int k = 0; k < 3; ++k) sum.elastic.diagonal(v)[k][k] += stiffness;
    };
    for (const Anchor& anchor : anchors_) {
      if (active_.has(anchor.vertex))
        add(anchor.vertex, anchor.stiffness, x[anchor.vertex] - targets_[anchor.vertex]);
    }
    for (const Link& link : links_) {
      if (!active_.has_any(link.ends)) continue;
      const Vec3 stretch = shear(link, x);
      add(link.ends[0], link.stiffness, stretch);
      add(link.ends[1], link.stiffness, -stretch);
      sum.scalars[link.slot] -= link.stiffness;
    }
  }

 private:
  struct Anchor {
    LocalIndex vertex;
    double area, stiffness = 0;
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
  ActiveSet active_;
};

}  // namespace

std::unique_ptr<Energy> flesh_energy(const Model& model) {
  return std::make_unique<FleshEnergy>(model);
}

}  // namespace weft
