#include "solvers/linear/block_iteration.hpp"

#include <algorithm>
#include <optional>

#include "framework/parallel/long_phase.hpp"

namespace weft {
namespace {

using Combination = BlockIteration::Combination;
using Gram = BlockIteration::Gram;

// SSOR puts the eigenvalues between 0 and twice this. Any beyond cost accuracy, but do no harm.
constexpr float middle = 0.5F / (2 - relaxation);
// As in `FoldedIteration`, the first products are made unless the residual falls to round-off.
constexpr int fewest_rounds = 3;
constexpr double block_round_off = 1e-5;
constexpr int rounds_between_checks = 6;
// A direction is left out if less than this share of its energy is new, since that is round-off.
constexpr double least_novelty = 1e-5;
// Inner products are formed over this many rows at a time, which stay in the nearest cache.
constexpr std::size_t rows_per_chunk = 128;

double inner(const Gram& gram, const Combination& a, const Combination& b) {
  double sum = 0;
  for (int i = 0; i < BlockIteration::width; ++i) {
    for (int j = 0; j < BlockIteration::width; ++j) sum += a[i] * gram[i][j] * b[j];
  }
  return sum;
}

/// A vector, and the matrix times it.
struct Direction {
  Combination vector{}, product{};

  void add(double share, const Direction& other) {
    for (int k = 0; k < BlockIteration::width; ++k) {
      vector[k] += share * other.vector[k];
      product[k] += share * other.product[k];
    }
  }
};

Direction direction_of(int k) {
  Direction direction;
  direction.vector[k] = 1;
  if (k == BlockIteration::last_move) {
    direction.product[BlockIteration::last_product] = 1;
    return direction;
  }
  direction.product[k] = middle;
  direction.product[k + 1] += middle / 2;
  direction.product[std::abs(k - 1)] += middle / 2;
  return direction;
}

/// Makes the directions conjugate one by one, and goes to the least energy along each. It returns
/// nothing if the matrix is not positive along the residual.
std::optional<Direction> best_move(const Gram& gram) {
  std::vector<std::pair<Direction, double>> kept;
  Direction move;
  for (int place = 0; place <= BlockIteration::products; ++place) {
    Direction next = direction_of(place == 1 ? BlockIteration::last_move : std::max(0, place - 1));
    const double whole = inner(gram, next.vector, next.product);
    for (const auto& [earlier, curvature] : kept)
      next.add(-inner(gram, next.vector, earlier.product) / curvature, earlier);
    const double curvature = inner(gram, next.vector, next.product);
    if (!(curvature > least_novelty * std::abs(whole) && std::isfinite(curvature))) {
      if (place == 0) return std::nullopt;
      continue;
    }
    move.add(inner(gram, {1}, next.vector) / curvature, next);
    kept.emplace_back(next, curvature);
  }
  return move;
}

}  // namespace

SolveReport BlockIteration::solve(SsorOperator& system, const Model& model,
                                  std::span<const Vec3> rhs, std::span<Vec3> solution,
                                  double tolerance, int most_iterations) {
  const std::size_t padded = system.size() + system.size() % 2;
  for (std::vector<Float4>& vector : vectors_) vector.assign(padded, Float4{});
  x_ = inverse_masses_ = vectors_[0];
  for (std::size_t i = 0; i < system.size(); ++i) {
    if (const double mass = model.mass[system.vertex(i)]; mass > 0)
      inverse_masses_[i] += static_cast<float>(1 / mass);
  }
  const double unit = system.transform(rhs, vectors_[0]);
  if (!std::isfinite(unit)) return {};
  std::array<double, 2> first{};
  SolveReport report{.converged = unit == 0, .has_wide_terms = true};
  for (int round = 1; !report.converged; ++round) {
    if (report.iterations >= most_iterations) return report;
    if (round % rounds_between_checks == 0) stop_if_asked(model.comm);
    build_basis(system);
    report.iterations += products;
    const auto [plain, per_mass] = inner_products(model.comm);
    if (round == 1) first = {plain[0][0], per_mass[0][0]};
    if (plain[0][0] == 0) break;
    const std::optional<Direction> move = best_move(plain);
    if (!move) return report;
    advance(move->vector, move->product);
    Combination excess = move->product;
    excess[0] -= 1;
    const double wanted = round < fewest_rounds ? std::min(tolerance, block_round_off) : tolerance;
    // A fall by more than a thousand in one round is lost in the rounding of the inner products.
    const auto left = [&](const Gram& gram) {
      return std::max(inner(gram, excess, excess), 1e-6 * gram[0][0]);
    };
    report.converged = left(plain) <= wanted * wanted * first[0] &&
                       left(per_mass) <= tolerance * tolerance * first[1];
  }
  system.recover(x_, unit, solution);
  report.converged = true;
  return report;
}

void BlockIteration::build_basis(SsorOperator& system) {
  for (int k = 0; k < products; ++k) {
    system.apply(vectors_[k], vectors_[k + 1]);
    Float4* const next = vectors_[k + 1].data();
    const Float4 *const now = vectors_[k].data(), *const before =
                                                      vectors_[std::max(0, k - 1)].data();
    const float share = k == 0 ? 0.5F : 1, memory = k == 0 ? 0 : 1;
    for (std::size_t i = 0, count = x_.size(); i < count; i += 2)
      store(next + i, 2 * share * (load<Float8>(next + i) * (1 / middle) - load<Float8>(now + i)) -
                          memory * load<Float8>(before + i));
  }
}

std::array<Gram, 2> BlockIteration::inner_products(const Comm& comm) const {
  std::array<double, std::size_t{width} * (width + 1)> sums{};
  const auto total = [](Float8 v) { return (v[0] + v[1] + v[2]) + (v[4] + v[5] + v[6]); };
  for (std::size_t first = 0; first < x_.size(); first += rows_per_chunk) {
    const std::size_t end = std::min(x_.size(), first + rows_per_chunk);
    for (int a = 0, k = 0; a < width; ++a) {
      for (int b = 0; b <= a; ++b, k += 2) {
        Float8 plain{}, per_mass{};
        for (std::size_t i = first; i < end; i += 2) {
          const Float8 term = load<Float8>(&vectors_[a][i]) * load<Float8>(&vectors_[b][i]);
          plain += term;
          per_mass += term * load<Float8>(&inverse_masses_[i]);
        }
        sums[k] += total(plain);
        sums[k + 1] += total(per_mass);
      }
    }
  }
  comm.sum_each(sums);
  std::array<Gram, 2> grams{};
  for (int a = 0, k = 0; a < width; ++a) {
    for (int b = 0; b <= a; ++b) {
      for (Gram& gram : grams) gram[a][b] = gram[b][a] = sums[k++];
    }
  }
  return grams;
}

void BlockIteration::advance(const Combination& move, const Combination& product) {
  std::array<float, width> of_move{}, of_product{};
  std::array<Float4*, width> rows{};
  for (int k = 0; k < width; ++k) {
    of_move[k] = static_cast<float>(move[k]);
    of_product[k] = static_cast<float>(product[k]);
    rows[k] = vectors_[k].data();
  }
  for (std::size_t i = 0, count = x_.size(); i < count; i += 2) {
    Float8 step{}, change{};
    for (int k = 0; k < width; ++k) {
      step += of_move[k] * load<Float8>(rows[k] + i);
      change += of_product[k] * load<Float8>(rows[k] + i);
    }
    store(rows[last_move] + i, step);
    store(rows[last_product] + i, change);
    store(rows[0] + i, load<Float8>(rows[0] + i) - change);
    store(&x_[i], load<Float8>(&x_[i]) + step);
  }
}

}  // namespace weft
