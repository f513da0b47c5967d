#include "solvers/linear/conjugate_gradients.hpp"

namespace weft {
namespace {

// Sums go into double precision after this many rows.
constexpr std::size_t rows_per_sum = 256;
// This many iterations cost less than assembling the system did, so they are made whatever the
// tolerance, unless the residual falls to round-off.
constexpr int fewest_iterations = 16;
constexpr double round_off = 1e-6;

}  // namespace

SolveReport ConjugateGradients::solve(SystemRows& rows, std::span<const Vec3> rhs,
                                      std::span<Vec3> solution, double tolerance,
                                      int most_iterations) {
  if (!operator_.pack(rows)) return {};
  const std::size_t count = operator_.size();
  for (std::vector<Float4>* vector : {&x_, &r_, &q_}) vector->assign(count + count % 2, Float4{});
  const double unit = operator_.transform(rhs, r_);
  if (!std::isfinite(unit)) return {};
  p_ = r_;
  const double goal_per_mass = tolerance * tolerance * squared_residual_per_mass(rows);
  double first = 0;
  SolveReport report{unit == 0};
  for (; !report.converged; ++report.iterations) {
    if (report.iterations == most_iterations) return report;
    operator_.apply(p_, q_);
    std::array<double, 4> sums = products();
    rows.model().comm.sum_each(sums);
    const auto [pq, qq, rq, rr] = sums;
    if (rr == 0) break;
    if (!(pq > 0 && std::isfinite(qq))) return report;
    if (report.iterations == 0) first = rr;
    const double step = rr / pq, next = std::max(0.0, rr - step * (2 * rq - step * qq));
    advance(static_cast<float>(step), static_cast<float>(next / rr));
    const double wanted =
        report.iterations + 1 < fewest_iterations ? std::min(tolerance, round_off) : tolerance;
    report.converged =
        next <= wanted * wanted * first && squared_residual_per_mass(rows) <= goal_per_mass;
  }
  operator_.recover(x_, unit, solution);
  return {true, report.iterations};
}

std::array<double, 4> ConjugateGradients::products() const {
  std::array<double, 4> sums{};
  for (std::size_t first = 0; first < r_.size(); first += rows_per_sum) {
    std::array<Float8, 4> parts{};
    for (std::size_t i = first; i < std::min(r_.size(), first + rows_per_sum); i += 2) {
      const auto p = load<Float8>(&p_[i]), q = load<Float8>(&q_[i]), r = load<Float8>(&r_[i]);
      parts = {parts[0] + p * q, parts[1] + q * q, parts[2] + r * q, parts[3] + r * r};
    }
    for (int k = 0; k < 4; ++k)
      sums[k] +=
          (parts[k][0] + parts[k][1] + parts[k][2]) + (parts[k][4] + parts[k][5] + parts[k][6]);
  }
  return sums;
}

void ConjugateGradients::advance(float step, float memory) {
  Float4 *const xs = x_.data(), *const rs = r_.data(), *const ps = p_.data(), *const qs = q_.data();
  for (std::size_t i = 0, count = r_.size(); i < count; i += 2) {
    const auto p = load<Float8>(ps + i), r = load<Float8>(rs + i) - step * load<Float8>(qs + i);
    store(xs + i, load<Float8>(xs + i) + step * p);
    store(rs + i, r);
    store(ps + i, r + memory * p);
  }
}

double ConjugateGradients::squared_residual_per_mass(const SystemRows& rows) const {
  double sum = 0;
  for (std::size_t i = 0; i < operator_.size(); ++i) {
    const Float4 squares = r_[i] * r_[i];
    if (const double mass = rows.model().mass[operator_.vertex(i)]; mass > 0)
      sum += (squares[0] + squares[1] + squares[2]) / mass;
  }
  return rows.model().comm.sum(sum);
}

}  // namespace weft
