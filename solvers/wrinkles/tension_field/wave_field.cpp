#include "solvers/wrinkles/tension_field/wave_field.hpp"

#include "framework/core/smoothstep.hpp"

namespace weft {
namespace {

// Where the waves of a triangle's corners cancel to about the root of this, a wrinkle branches or
// ends.
constexpr double branch_core = 0.15;

}  // namespace

void WaveField::update(std::span<const Vec3> x, std::vector<Wave> waves) {
  waves_ = std::move(waves);
  phases_.update(x, waves_);
}

Vec3 WaveField::offset(const GuideSurface& surface, const Place& place) const {
  const auto& corners = triangles_[place.triangle];
  const Vec3 flat = surface.flat_point(place), &first = waves_[corners[0]].vector;
  std::complex<double> phase;
  double weights = 0, amplitude = 0, peak = 0;
  Vec3 lean;
  for (int k = 0; k < 3; ++k) {
    const VertexId v = corners[k];
    const Wave& wave = waves_[v];
    const bool is_opposed = dot(wave.vector, first) < 0;
    const std::complex<double> here =
        phases_[v] * std::polar(1.0, dot(wave.vector, flat - surface.x()[v]));
    const double weight = smoothstep(place.weights[k]) * wave.amplitude;
    phase += weight * (is_opposed ? std::conj(here) : here);
    weights += weight;
    amplitude += place.weights[k] * wave.amplitude;
    peak += place.weights[k] * wave.peak;
    lean += (is_opposed ? -1 : 1) * place.weights[k] * wave.lean * unit_or_zero(wave.vector);
  }
  if (weights == 0) return {};
  phase /= weights;
  phase *= std::sqrt((1 + branch_core) / (std::norm(phase) + branch_core));
  const std::complex<double> doubled = phase * phase;
  return (amplitude * phase.real() + peak * doubled.real()) * surface.normal(place) +
         doubled.imag() * lean;
}

}  // namespace weft
