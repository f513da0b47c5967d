#include "tests/support/derivatives.hpp"

#include "framework/model/system_rows.hpp"
#include "tests/support/random.hpp"

namespace weft {
namespace {

HessianPattern pattern_of(const Model& model, Energy& energy, double step, bool may_be_soft) {
  HessianPattern pattern(model.owned_count(), step);
  pattern.may_be_soft = may_be_soft;
  energy.declare(pattern);
  return pattern;
}

VertexField shifted(VertexField x, const VertexField& direction, double step) {
  for (std::size_t i = 0; i < x.size(); ++i) x[i] += step * direction[i];
  return x;
}

}  // namespace

Differentiator::Differentiator(const Model& model, Energy& energy, double step, bool may_be_soft)
    : model_(model), energy_(energy), sum_(pattern_of(model, energy, step, may_be_soft)) {
  energy.locate(sum_);
}

const Linearization& Differentiator::linearize(const VertexField& x, double negative_curvature) {
  sum_.clear();
  sum_.negative_curvature = negative_curvature;
  energy_.linearize(x, sum_);
  return sum_;
}

double Differentiator::gradient_error(const VertexField& x, double step) {
  const VertexField gradient = linearize(x).gradient;
  double total = 0;
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    const VertexField d = direction(seed);
    const double slope =
        (energy_.value(shifted(x, d, step)) - energy_.value(shifted(x, d, -step))) / (2 * step);
    total += std::abs(slope - inner(gradient, d));
  }
  return total / std::sqrt(inner(gradient, gradient));
}

double Differentiator::hessian_error(const VertexField& x, double step) {
  const VertexField d = direction(9), ahead = linearize(shifted(x, d, step)).gradient;
  const VertexField change = shifted(ahead, linearize(shifted(x, d, -step)).gradient, -1);
  linearize(x);
  const VertexField error = shifted(change, product(d), -2 * step);
  return std::sqrt(inner(error, error) / inner(change, change));
}

VertexField Differentiator::product(const VertexField& direction) {
  SystemRows rows(model_);
  rows.index(sum_);
  VertexField result(model_.owned_count());
  rows.subtract_product(direction, result);
  for (Vec3& entry : result) entry = -entry;
  return result;
}

VertexField Differentiator::direction(std::uint64_t seed) const {
  Random random(seed);
  VertexField d(model_.vertex_count());
  for (LocalIndex v = 0; v < model_.owned_count(); ++v) d[v] = random.vec();
  return d;
}

double inner(std::span<const Vec3> a, std::span<const Vec3> b) {
  double sum = 0;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) sum += dot(a[i], b[i]);
  return sum;
}

}  // namespace weft
