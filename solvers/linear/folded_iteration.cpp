#include "solvers/linear/folded_iteration.hpp"

#include "framework/parallel/long_phase.hpp"
#include "solvers/preconditioners/coloured_operator.hpp"
#include "solvers/preconditioners/ssor_operator.hpp"

namespace weft {
namespace {

// Sums go into double precision after this many rows.
constexpr std::size_t rows_per_sum = 256;
// This many iterations cost less than assembling the system did, so they are made whatever the
// tolerance, unless the residual falls to round-off.
// Sweeps by colour gain less in each.
template <class Operator>
constexpr int fewest_iterations = Operator::is_reproducible ? 20 : 16;
constexpr double round_off = 1e-6;
// Looking for a stop signal costs a reduction.
constexpr int iterations_between_checks = 32;

}  // namespace

template <class Operator>
SolveReport FoldedIteration::solve(Operator& system, const Model& model, std::span<const Vec3> rhs,
                                   std::span<Vec3> solution, double tolerance,
                                   int most_iterations) {
  const std::size_t count = system.size();
  for (std::vector<Float4>* vector : {&r_, &q_}) vector->assign(count + count % 2, Float4{});
  unit_ = system.transform(rhs, r_);
  if (!std::isfinite(unit_)) return {};
  p_ = r_;
  return go_on(system, model, solution, tolerance, most_iterations, fewest_iterations<Operator>);
}

template <class Operator>
SolveReport FoldedIteration::go_on(Operator& system, const Model& model, std::span<Vec3> change,
                                   double share, int most_iterations, int fewest) {
  x_.assign(r_.size(), Float4{});
  const Sum first_per_mass = squared_residual_per_mass(system, model);
  const auto has_fallen_per_mass = [&] {
    const std::vector<double> totals = Sum::totals(
        model.comm, std::array{first_per_mass, squared_residual_per_mass(system, model)});
    return totals[1] <= share * share * totals[0];
  };
  double first = 0;
  SolveReport report{unit_ == 0};
  for (; !report.converged; ++report.iterations) {
    if (report.iterations == most_iterations) return report;
    if (report.iterations % iterations_between_checks == iterations_between_checks - 1)
      stop_if_asked(model.comm);
    system.apply(p_, q_);
    const auto [pq, qq, rq, rr] =
        Operator::is_reproducible ? exact_products(model.comm) : products(model.comm);
    if (rr == 0) break;
    if (!(pq > 0 && std::isfinite(qq))) return report;
    if (report.iterations == 0) first = rr;
    const double step = rr / pq, next = std::max(0.0, rr - step * (2 * rq - step * qq));
    advance(static_cast<float>(step), static_cast<float>(next / rr));
    const double wanted = report.iterations + 1 < fewest ? std::min(share, round_off) : share;
    report.converged = next <= wanted * wanted * first && has_fallen_per_mass();
  }
  system.recover(x_, unit_, change);
  return {.converged = true,
          .iterations = report.iterations,
          .has_wide_terms = !Operator::is_reproducible};
}

std::array<double, 4> FoldedIteration::products(const Comm& comm) const {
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
  comm.sum_each(sums);
  return sums;
}

std::array<double, 4> FoldedIteration::exact_products(const Comm& comm) const {
  // A double adds up 2^26 floats without rounding, if their exponents differ by three at most. That
  // is several times cheaper than a `Sum`.
  std::array<std::array<double, 64>, 4> bins{};
  for (std::size_t i = 0; i < r_.size(); ++i) {
    const Float4 p = p_[i], q = q_[i], r = r_[i], terms = lane_sums(p * q, q * q, r * q, r * r);
    for (int k = 0; k < 4; ++k)
      bins[k][std::bit_cast<std::uint32_t>(float{terms[k]}) >> 25 & 63U] += terms[k];
  }
  std::array sums{Sum(true), Sum(true), Sum(true), Sum(true)};
  for (int k = 0; k < 4; ++k) {
    for (const double bin : bins[k]) {
      if (bin != 0) sums[k] += bin;
    }
  }
  const std::vector<double> totals = Sum::totals(comm, sums);
  return {totals[0], totals[1], totals[2], totals[3]};
}

void FoldedIteration::advance(float step, float memory) {
  Float4 *const xs = x_.data(), *const rs = r_.data(), *const ps = p_.data(), *const qs = q_.data();
  for (std::size_t i = 0, count = r_.size(); i < count; i += 2) {
    const auto p = load<Float8>(ps + i), r = load<Float8>(rs + i) - step * load<Float8>(qs + i);
    store(xs + i, load<Float8>(xs + i) + step * p);
    store(rs + i, r);
    store(ps + i, r + memory * p);
  }
}

template <class Operator>
Sum FoldedIteration::squared_residual_per_mass(const Operator& system, const Model& model) const {
  Sum sum(Operator::is_reproducible);
  for (std::size_t i = 0; i < system.size(); ++i) {
    const Float4 squares = r_[i] * r_[i];
    if (const double mass = model.mass[system.vertex(i)]; mass > 0)
      sum += (squares[0] + squares[1] + squares[2]) / mass;
  }
  return sum;
}

template SolveReport FoldedIteration::solve(SsorOperator&, const Model&, std::span<const Vec3>,
                                            std::span<Vec3>, double, int);
template SolveReport FoldedIteration::solve(ColouredOperator&, const Model&, std::span<const Vec3>,
                                            std::span<Vec3>, double, int);
template SolveReport FoldedIteration::go_on(SsorOperator&, const Model&, std::span<Vec3>, double,
                                            int, int);
template SolveReport FoldedIteration::go_on(ColouredOperator&, const Model&, std::span<Vec3>,
                                            double, int, int);

}  // namespace weft
