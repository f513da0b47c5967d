#include "solvers/wrinkles/two_mesh/quasi_newton.hpp"

namespace weft {
namespace {

void add_multiple(double factor, const VertexField& of, VertexField& to) {
  for (std::size_t v = 0; v < to.size(); ++v) to[v] += factor * of[v];
}

}  // namespace

double QuasiNewton::product(std::span<const Vec3> a, std::span<const Vec3> b) const {
  Sum sum = model_.new_sum();
  for (std::size_t v = 0; v < a.size(); ++v) sum += dot(a[v], b[v]);
  return sum.total(model_.comm);
}

void QuasiNewton::learn(VertexField move, VertexField change) {
  const double curvature = product(move, change);
  if (curvature > 0) lessons_.push_front({std::move(move), std::move(change), curvature});
}

VertexField QuasiNewton::move_for(const VertexField& gradient, const Inverse& first_guess) const {
  VertexField result(gradient.size());
  add_multiple(-1, gradient, result);
  std::vector<double> shares;
  for (const auto& [move, change, curvature] : lessons_)
    add_multiple(-shares.emplace_back(product(move, result) / curvature), change, result);
  first_guess(result);
  for (std::size_t k = lessons_.size(); k-- > 0;) {
    const auto& [move, change, curvature] = lessons_[k];
    add_multiple(shares[k] - product(change, result) / curvature, move, result);
  }
  return result;
}

}  // namespace weft
