#include <fmt/format.h>

#include "analysis/conformance/conformance.hpp"
#include "framework/interfaces/rod.hpp"

namespace weft {
namespace {

/// It has the keys that call for each of weft's own effects.
const char* const material_scene = R"(world.wind = [1, 2, 3]
  collision.response = "none"
  [[cloth]]
  grid = { size = [0.1, 0.08], vertices = [6, 5] }
  fabric = { preset = "cotton", damping = 0.01, strain_limit = 1.25 }
  load = [{ pressure = 10 }, { vertices = [7], force = [1, 2, 3] }]
  pin = [{ vertices = [3], stiffness = 20 }])";

const char* const rod_scene = R"(world.wind = [1, 2, 3]
  collision.response = "none"
  [[hair]]
  rooted = false
  [hair.style]
  curves = [[[0, 0, 0], [0.1, 0, 0]], [[0, 0.05, 0], [0.1, 0.05, 0.02]]]
  segments = 12
  step = [{ curl = { radius = 0.008, pitch = 0.04 } }])";

/// The plugin's energies alone, on a crumpled sheet or on two curls.
class Probe {
 public:
  Probe(const Subject& subject, const Comm& comm)
      : simulation_(subject.simulate(comm, subject.kind == "rod" ? rod_scene : material_scene)),
        start_(simulation_->state().x) {
    const auto from = [&](const auto& plugin) {
      if (auto energy = plugin->energy(model(), 0)) energies_.push_back(std::move(energy));
    };
    if (subject.kind == "rod") energies_ = make_plugin<Rod>(subject.name)->energies(model(), 0);
    if (subject.kind == "membrane") from(make_plugin<Membrane>(subject.name));
    if (subject.kind == "bending") from(make_plugin<Bending>(subject.name));
    if (subject.kind == "effect") from(make_plugin<Effect>(subject.name));
    if (energies_.empty())
      throw CollectiveError(ExitStatus::failed,
                            "it gives the test's cloth no energy, so it cannot be checked");
    HessianPattern pattern(model().owned_count(), 0.01);
    for (const auto& energy : energies_) energy->declare(pattern);
    sum_.emplace(std::move(pattern));
    for (const auto& energy : energies_) {
      energy->locate(*sum_);
      energy->begin_step({simulation_->state(), 0.01, 100, {{1, start_}}});
    }
    for (Vec3& p : simulation_->state().x) p.x *= 1.1;
    crumple(*simulation_, 8e-4, 1);
  }

  const Model& model() const { return simulation_->model(); }
  const VertexField& x() const { return simulation_->state().x; }

  double value(const VertexField& at) const {
    Sum sum(true);
    for (const auto& energy : energies_) energy->add_value(at, sum);
    return sum.total(model().comm);
  }

  const VertexField& gradient() {
    sum_->clear();
    for (const auto& energy : energies_) energy->linearize(x(), *sum_);
    return sum_->gradient;
  }

 private:
  std::unique_ptr<Simulation> simulation_;
  VertexField start_;
  std::vector<std::unique_ptr<Energy>> energies_;
  std::optional<Linearization> sum_;
};

std::string has_its_gradient(const Subject& subject) {
  constexpr double step = 1e-7;
  Probe probe(subject, subject.comm);
  VertexField ahead = probe.x(), behind = probe.x();
  const VertexField& gradient = probe.gradient();
  std::array<double, 2> sums{};
  for (LocalIndex v = 0; v < std::ssize(ahead); ++v) {
    const Vec3 direction = noise_vector(5, probe.model().mesh.vertices[v].id);
    ahead[v] += step * direction;
    behind[v] -= step * direction;
    if (v < std::ssize(gradient))
      sums = {sums[0] + dot(gradient[v], direction), sums[1] + squared_norm(gradient[v])};
  }
  subject.comm.sum_each(sums);
  const double slope = (probe.value(ahead) - probe.value(behind)) / (2 * step);
  return std::abs(slope - sums[0]) <= 1e-5 * std::sqrt(sums[1])
             ? ""
             : fmt::format("its energy rises at {:.6g} N, and its gradient says {:.6g} N", slope,
                           sums[0]);
}

std::string ignores_rigid_motion(const Subject& subject) {
  Probe probe(subject, subject.comm);
  const Transform move{rotation(normalized(Vec3{1, 2, 3}), 2), {0.3, -0.2, 0.1}};
  VertexField moved_x = probe.x();
  for (LocalIndex v = 0; v < std::ssize(moved_x); ++v) {
    if (!probe.model().mesh.vertices[v].is_extra()) moved_x[v] = move(moved_x[v]);
  }
  const double before = probe.value(probe.x()), after = probe.value(moved_x);
  return before > 0 && std::abs(after - before) < 1e-9 * before
             ? ""
             : fmt::format("its energy goes from {:.6g} J to {:.6g} J", before, after);
}

std::string ignores_the_partition(const Subject& subject) {
  Probe part(subject, subject.comm), whole(subject, Comm::self());
  const bool same_forces =
      has_same_bits(part.model(), part.gradient(), whole.model(), whole.gradient());
  if (part.value(part.x()) != whole.value(whole.x()))
    return "its energy differs from that on one rank";
  return same_forces ? "" : "its forces differ from those on one rank";
}

}  // namespace

std::vector<ConformanceCheck> material_checks(const Subject& subject) {
  std::vector<ConformanceCheck> checks{{"has the gradient of its energy", has_its_gradient},
                                       {"has the same bits on any ranks", ignores_the_partition}};
  // A rod's twist is measured from where it was, and the wind acts on it.
  if (subject.kind != "effect" && subject.kind != "rod")
    checks.push_back({"ignores rigid motion", ignores_rigid_motion});
  return checks;
}

}  // namespace weft
