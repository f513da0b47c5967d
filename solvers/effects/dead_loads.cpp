#include "solvers/effects/load_region.hpp"
#include "solvers/materials/element_energy.hpp"

namespace weft {
namespace {

/// Forces that keep their direction, and springs to the start.
class DeadLoads final : public Energy {
 public:
  static bool applies(const Scene& scene, int cloth) {
    return std::ranges::count(scene.cloths[cloth].loads, 0.0, &LoadSpec::pressure) > 0;
  }

  DeadLoads(const Model& model, int cloth) : model_(model) {
    for (const LoadSpec& load : model.scene.cloths[cloth].loads) {
      if (load.pressure != 0) continue;
      const LoadRegion region(model, cloth, load.selection);
      const std::size_t before = parts_.size();
      const bool on_edges = load.line_force != Vec3{};
      on_edges ? load_edges(load, region) : load_vertices(load, region);
      region.require(parts_.size() > before, on_edges ? "edge" : "vertex");
    }
  }

  std::string name() const override { return "load"; }

  void begin_step(const StepStart& start) override {
    time_ = start.end_time;
    share_ = start.load_share;
  }

  void add_value(std::span<const Vec3> x, Sum& sum) override {
    for (const Part& part : parts_) {
      const Vec3 shift = x[part.vertex] - part.start;
      sum += dot(0.5 * (springs(part) * shift) - force(part), shift);
    }
  }

  void linearize(std::span<const Vec3> x, Linearization& sum) override {
    for (const Part& part : parts_) {
      sum.gradient[part.vertex] += springs(part) * (x[part.vertex] - part.start) - force(part);
      sum.elastic.diagonal(part.vertex) += springs(part);
    }
  }

 private:
  struct Part {
    LocalIndex vertex;
    Vec3 start, force;
    const LoadSpec* load;
  };

  Vec3 force(const Part& part) const { return share_ * part.load->share_at(time_) * part.force; }
  Mat3 springs(const Part& part) const {
    const Vec3 k = part.load->share_at(time_) * part.load->spring;
    return {{{{k.x, 0, 0}, {0, k.y, 0}, {0, 0, k.z}}}};
  }

  void add(LocalIndex v, const Vec3& force, const LoadSpec& load) {
    if (model_.mesh.owns(v)) parts_.push_back({v, model_.start(v), force, &load});
  }
  void load_vertices(const LoadSpec& load, const LoadRegion& region) {
    for (LocalIndex v = 0; v < model_.owned_count(); ++v) {
      if (region(v)) add(v, load.force, load);
    }
  }
  void load_edges(const LoadSpec& load, const LoadRegion& region) {
    for (LocalIndex t = 0; t < std::ssize(model_.mesh.triangles); ++t) {
      const Triangle& triangle = model_.mesh.triangles[t];
      for (int k = 0; k < 3; ++k) {
        const int next = (k + 1) % 3;
        const bool met_before = triangle.neighbours[k] != no_index && triangle.neighbours[k] < t;
        if (met_before || !region(triangle.vertices[k]) || !region(triangle.vertices[next]))
          continue;
        for (const int end : {k, next})
          add(triangle.vertices[end],
              norm(triangle.rest[next] - triangle.rest[k]) / 2 * load.line_force, load);
      }
    }
  }

  const Model& model_;
  std::vector<Part> parts_;
  double time_ = 0, share_ = 1;
};

const Registration<Effect, SimpleMaterial<Effect, DeadLoads>> entry{
    "loads", "Applies a cloth's point loads, edge loads and springs."};

}  // namespace
}  // namespace weft
