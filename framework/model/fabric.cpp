#include "framework/model/fabric.hpp"

namespace weft {
namespace {

Mat3 plane_stress(const Moduli& moduli, double poisson) {
  if (moduli.warp == 0) return {};
  const double scale = 1 / (1 - poisson * poisson * moduli.weft / moduli.warp),
               coupling = scale * poisson * moduli.weft;
  return {{{{scale * moduli.warp, coupling, 0},
            {coupling, scale * moduli.weft, 0},
            {0, 0, moduli.shear}}}};
}

Fabric isotropic(double density, double thickness, double young, double poisson,
                 double strain_limit) {
  const Moduli moduli{young, young, usual_shear(young, young, poisson)};
  return {density, thickness, poisson, moduli, moduli, strain_limit};
}

}  // namespace

Curve TensionCurve::at(double strain) const {
  double energy = 0;
  for (std::size_t k = 1;; ++k) {
    const Vec2 &from = points[k - 1], &to = points[k];
    if (strain <= to.x || k + 1 == points.size()) {
      const double slope = (to.y - from.y) / (to.x - from.x), past = strain - from.x;
      return {energy + past * (from.y + slope * past / 2), from.y + slope * past, slope};
    }
    energy += (to.x - from.x) * (from.y + to.y) / 2;
  }
}

double TensionCurve::strain_under(double tension) const {
  const auto to = std::ranges::lower_bound(points.begin() + 1, points.end() - 1, tension, {},
                                           &Vec2::y),
             from = to - 1;
  return from->x + (tension - from->y) / (to->y - from->y) * (to->x - from->x);
}

double TensionCurve::steepest() const {
  double slope = 0;
  for (std::size_t k = 1; k < points.size(); ++k)
    slope = std::max(slope, (points[k].y - points[k - 1].y) / (points[k].x - points[k - 1].x));
  return slope;
}

Mat3 Fabric::membrane_law() const { return thickness * plane_stress(young, poisson); }

Moduli Fabric::friction_moduli() const {
  const double weft = bending_young.warp * std::pow(bending_friction_weft / bending_friction, 2);
  return {bending_young.warp, weft, bending_young.shear * std::sqrt(weft / bending_young.weft)};
}

double Fabric::friction_gain() const {
  if (bending_friction == 0) return 1;
  return 1 + 2 * std::max(1.0, friction_moduli().weft / bending_young.weft) * bending_friction /
                 (bending_stiffness() * friction_curvature);
}

Mat3 Fabric::bending_law() const {
  return thickness * thickness * thickness / 12 * plane_stress(bending_young, poisson);
}

bool Fabric::is_isotropic() const {
  return !tension && young.warp == young.weft &&
         std::abs(young.shear - usual_shear(young.warp, young.weft, poisson)) <=
             1e-12 * young.shear;
}

const std::vector<FabricPreset>& fabric_presets() {
  const char* measured =
      "Measured by Penava et al. (2014), as tabulated by Li, Kaufman and Jiang (2021).";
  const char* illustrative = "Illustrative: plausible values, not measured ones.";
  static const std::vector<FabricPreset> presets{
      {"cotton", measured, isotropic(472.6, 0.318e-3, 0.821e6, 0.243, 1.0608)},
      {"wool", measured, isotropic(413.4, 0.568e-3, 0.170e6, 0.277, 1.085)},
      {"wool-lycra", measured, isotropic(543.3, 0.328e-3, 0.076e6, 0.071, 1.134)},
      {"polyester", measured, isotropic(653.2, 0.252e-3, 0.478e6, 0.381, 1.0646)},
      {"silk", illustrative, isotropic(500, 0.12e-3, 1.2e6, 0.3, 1.06)},
      {"denim", illustrative, isotropic(550, 0.75e-3, 2.5e6, 0.25, 1.05)},
  };
  return presets;
}

}  // namespace weft
