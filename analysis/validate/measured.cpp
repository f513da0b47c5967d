#include <fmt/format.h>

#include "analysis/validate/probes.hpp"
#include "analysis/validate/trial.hpp"

namespace weft {
namespace {

// One gram-force for each centimetre, in N/m.
constexpr double gram_force = 0.980665;
// What the scene gives, along the warp and the weft: EMT in %, LT, B in gf cm^2/cm, and 2HB in gf
// cm/cm.
constexpr std::array<std::array<double, 4>, 2> kawabata{
    {{4, 0.7, 0.1, 0.05}, {9, 0.6, 0.06, 0.03}}};

/// Returns the strain of the scene's strip under a tension, with its warp at an angle to the pull.
double pulled_strain(Trial& trial, const std::string& label, double degrees, double tension,
                     Words overrides = {}) {
  overrides.insert(overrides.end(), {fmt::format("cloth.0.grain={}", degrees),
                                     fmt::format("cloth.0.load.0.line_force=[{},0,0]", tension),
                                     fmt::format("cloth.0.load.1.line_force=[{},0,0]", -tension)});
  const Outcome outcome = trial.run(fmt::format("{}-{:.4g}", label, tension), overrides);
  const Vec3 gain = mean_shift(outcome.model(), outcome.x(), slab_at_x(0.1)) -
                    mean_shift(outcome.model(), outcome.x(), slab_at_x(-0.1));
  return norm(Vec3{0.2, 0, 0} + gain) / 0.2 - 1;
}

void pull_along_curves(Trial& trial) {
  using Points = std::array<Vec2, 3>;
  const std::array<std::tuple<const char*, double, Points>, 3> curves{
      {{"warp", 0, Points{{{0.005, 10}, {0.015, 60}, {0.025, 200}}}},
       {"weft", 90, Points{{{0.02, 10}, {0.05, 60}, {0.08, 200}}}},
       {"bias", 45, Points{{{0.08, 10}, {0.2, 60}, {0.28, 200}}}}}};
  Words overrides{"cloth.0.fabric={ gsm = 150 }"};
  for (const auto& [name, degrees, p] : curves)
    overrides.push_back(fmt::format("cloth.0.fabric.tension.{}=[[{},{}],[{},{}],[{},{}]]", name,
                                    p[0].x, p[0].y, p[1].x, p[1].y, p[2].x, p[2].y));
  for (const auto& [name, degrees, points] : curves) {
    for (const auto [strain, tension] : points)
      trial.compare({"strain", "tension (N/m)", name}, tension,
                    pulled_strain(trial, name, degrees, tension, overrides), strain, 0.01);
  }
}

/// Kawabata's tensile test, to 500 gf/cm. Simpson's rule gives the area beside the curve, with the
/// root of the tension as its variable.
void pull_as_kawabata(Trial& trial, const char* name, int direction) {
  constexpr int pieces = 6;
  double strain = 0, beside = 0;
  for (int k = 1; k <= pieces; ++k) {
    const double root = 1.0 * k / pieces;
    strain = pulled_strain(trial, fmt::format("kawabata-{}", name), 90 * direction,
                           500 * gram_force * root * root);
    beside += (k == pieces ? 1 : 2 + 2 * (k % 2)) * 2 * root * strain / (3 * pieces);
  }
  trial.compare({"EMT (%)", "", name}, unknown, 100 * strain, kawabata[direction][0], 0.01);
  trial.compare({"LT", "", name}, unknown, 2 * (1 - beside / strain), kawabata[direction][1], 0.02);
}

/// Kawabata's bending test. A couple at the tip of a clamped strip bends it evenly to 2.5/cm, and
/// then lets it back. The strip is so short that it hardly turns.
void bend_as_kawabata(Trial& trial, const char* name, int direction) {
  constexpr double spacing = 5e-5;
  const double stiffness = 1e-4 * gram_force * kawabata[direction][2],
               friction = 1e-2 * gram_force * kawabata[direction][3] / 2;
  const std::array moments{50 * stiffness + friction, 150 * stiffness + friction,
                           250 * stiffness + friction, 100 * stiffness - friction};
  std::string loads;
  for (std::size_t k = 0; k < moments.size(); ++k) {
    for (const auto& [column, sign] : {std::pair{10, 1}, {9, -1}})
      loads +=
          fmt::format("{{ vertices = [{}, {}], line_force = [0, 0, {}], from = {}, until = {} }},",
                      column, column + 11, sign * moments[k] / spacing, k, k + 1);
  }
  std::vector<double> curvatures;
  trial.run(
      fmt::format("bend-{}", name),
      {"time.duration=4", "integrator.tolerance=1e-12",
       fmt::format("cloth.0.grain={}", 90 * direction),
       fmt::format("cloth.0.grid={{ size = [{}, {}], vertices = [11, 2] }}", 10 * spacing, spacing),
       "cloth.0.pin=[{ vertices = [0, 1, 11, 12] }]", "cloth.0.load=[" + loads + "]"},
      [&](const Frame& frame) {
        const std::vector<Vec3> x = line_of(frame.model, frame.state.x, 3, 2, 3);
        curvatures.push_back((x[0].z - 2 * x[1].z + x[2].z) / (4 * spacing * spacing));
      });
  const double slope = (moments[1] - moments[0]) / (curvatures[2] - curvatures[1]),
               width = moments[0] + slope * (curvatures[4] - curvatures[1]) - moments[3];
  trial.compare({"B (gf cm^2/cm)", "", name}, unknown, 1e4 * slope / gram_force,
                kawabata[direction][2], 0.02);
  trial.compare({"2HB (gf cm/cm)", "", name}, unknown, 1e2 * width / gram_force,
                kawabata[direction][3], 0.02);
}

void perform_measured(Trial& trial) {
  pull_along_curves(trial);
  for (const int direction : {0, 1}) {
    pull_as_kawabata(trial, direction == 0 ? "warp" : "weft", direction);
    bend_as_kawabata(trial, direction == 0 ? "warp" : "weft", direction);
  }
}

const CaseRegistration measured_case{
    "measured", "Measured fabrics, pulled and bent, return their own values.", perform_measured};

}  // namespace
}  // namespace weft
