#include "solvers/catenary/relax.hpp"

#include <algorithm>
#include <numbers>

#include "framework/core/lanes.hpp"
#include "framework/parallel/long_phase.hpp"

namespace weft {
namespace {

constexpr int sweeps_between_checks = 20;
// Each sweep begins by going on with this share of the last. A fine grid then needs a tenth as
// many.
constexpr float momentum = 0.95F;

using Floats = LanesOf<float, Float8>;
using Points = Vector3<Floats>;
constexpr std::int64_t width = Floats::width;

/// Nodes are dealt out to four runs in each row, by their column modulo 4. Each constraint then
/// joins two runs, or two rows, lane by lane. Single precision is enough, from an origin on the
/// cloth.
class Relaxer {
 public:
  Relaxer(const Slab& slab, std::span<const Peg> pegs, std::span<const Thread::Sample> filled,
          const Relaxation& how)
      : slab_(slab),
        origin_(pegs.front().point),
        run_((slab.nx + 4 * width - 1) / (4 * width) * width),
        row_(4 * run_),
        size_(row_ * slab.rows + width),
        x_(3 * size_),
        floor_(size_, -HUGE_VALF),
        mobility_(size_),
        halo_(slab.comm) {
    for (std::size_t n = 0; n < filled.size(); ++n) {
      const std::int64_t at = place(n);
      for (int k = 0; k < 3; ++k)
        x_[k * size_ + at] = static_cast<float>(filled[n].point[k] - origin_[k]);
      floor_[at] = x_[2 * size_ + at];
      mobility_[at] = 1;
    }
    for (const Peg& peg : pegs) {
      if (peg.j >= slab.first_row && peg.j < slab.first_row + slab.rows)
        mobility_[place(peg.i, peg.j - slab.first_row)] = 0;
    }
    for (int kind = 0; kind < 4; ++kind) set_lengths(kind, filled, how);
    plan_halo();
    last_ = x_;
  }

  void sweep() {
    for (std::int64_t k = 0; k < 3 * size_; k += width) {
      const Floats now = lanes(x_, k);
      store(&x_[k], (now + momentum * (now - lanes(last_, k))).raw);
      store(&last_[k], now.raw);
    }
    const auto project = [&](int kind, std::int64_t a, std::int64_t b, std::int64_t count) {
      kind < 2 ? project_run<false>(kind, a, b, count) : project_run<true>(kind, a, b, count);
    };
    for (int kind = 0; kind < 4; ++kind) {
      if (!lengths_[kind].empty()) for_each_run(kind, 0, slab_.rows, project);
    }
    std::ranges::transform(std::span(x_).subspan(2 * size_), floor_, x_.begin() + 2 * size_,
                           [](float z, float least) { return std::max(z, least); });
    if (slab_.comm.size() > 1) halo_.update(x_);
  }

  /// Collective.
  double residual() const {
    Floats worst = 0;
    for (int kind = 0; kind < 4 && !lengths_[kind].empty(); ++kind) {
      for_each_run(kind, slab_.first_own, slab_.end_own,
                   [&](int, std::int64_t a, std::int64_t b, std::int64_t count) {
                     for (std::int64_t k = 0; k < count; k += width) {
                       const Floats wanted = lanes(lengths_[kind], a + k),
                                    error = norm(points(b + k) - points(a + k)) / wanted - 1;
                       worst = max(worst,
                                   choose(wanted > 0, kind < 2 ? max(error, -error) : -error, 0));
                     }
                   });
    }
    double most = 0;
    for (int lane = 0; lane < width; ++lane) most = std::max<double>(most, worst[lane]);
    return slab_.comm.max(most);
  }

  Vec3 point(std::size_t n) const {
    return origin_ + Vec3{x_[place(n)], x_[size_ + place(n)], x_[2 * size_ + place(n)]};
  }

 private:
  std::int64_t place(std::int64_t i, std::int64_t row) const {
    return row * row_ + i % 4 * run_ + i / 4;
  }
  std::int64_t place(std::size_t n) const {
    return place(static_cast<std::int64_t>(n) % slab_.nx, static_cast<std::int64_t>(n) / slab_.nx);
  }
  static Floats lanes(const std::vector<float>& values, std::int64_t at) {
    return Floats(load<Float8>(&values[at]));
  }
  Points points(std::int64_t at) const {
    return {lanes(x_, at), lanes(x_, size_ + at), lanes(x_, 2 * size_ + at)};
  }

  /// Kinds 0 and 1 are the edges along rows and columns, and 2 and 3 span two such edges.
  void set_lengths(int kind, std::span<const Thread::Sample> filled, const Relaxation& how) {
    if (kind >= 2 && how.stiffness == 0) return;
    const std::int64_t reach = 1 + kind / 2, di = kind % 2 == 0 ? 1 : 0, dj = 1 - di;
    const auto edge = [&](std::int64_t i, std::int64_t row) {
      const double tension =
          (filled[row * slab_.nx + i].tension + filled[(row + dj) * slab_.nx + i + di].tension) / 2;
      return (di == 1 ? slab_.spacing.x : slab_.spacing.y) * (1 + how.elasticity * tension);
    };
    const double cosine = std::cos(std::numbers::pi * (1 - how.stiffness) / 2);
    lengths_[kind].resize(size_);
    for (std::int64_t row = 0; row + reach * dj < slab_.rows; ++row) {
      for (std::int64_t i = 0; i + reach * di < slab_.nx; ++i) {
        if (mobility_[place(i, row)] + mobility_[place(i + reach * di, row + reach * dj)] > 0)
          lengths_[kind][place(i, row)] = static_cast<float>(
              kind < 2 ? edge(i, row) : cosine * (edge(i, row) + edge(i + di, row + dj)));
      }
    }
  }

  void plan_halo() {
    std::vector<Ghost> ghosts;
    std::vector<std::int64_t> sizes(slab_.comm.size());
    sizes[slab_.comm.rank()] = size_;
    slab_.comm.sum_each(sizes);
    for (std::size_t n = 0; n < slab_.size(); ++n) {
      const auto [rank, index] =
          slab_.address(slab_.nx * slab_.first_row + static_cast<std::int64_t>(n));
      for (int k = 0; k < 3 && rank != slab_.comm.rank(); ++k)
        ghosts.push_back({static_cast<LocalIndex>(k * size_ + place(n)),
                          {rank, static_cast<LocalIndex>(k * sizes[rank] +
                                                         place(static_cast<std::size_t>(index)))}});
    }
    halo_ = Halo(slab_.comm, ghosts);
  }

  /// Calls `visit(kind, a, b, count)` for the constraints that begin in some rows, in two halves
  /// within which no two share a node.
  template <class Visit>
  void for_each_run(int kind, std::int64_t first, std::int64_t end, Visit&& visit) const {
    const std::int64_t reach = 1 + kind / 2;
    for (int half = 0; half < 2; ++half) {
      for (std::int64_t row = first; row < end; ++row) {
        if (kind % 2 == 1 && (slab_.first_row + row) / reach % 2 == half &&
            row + reach < slab_.rows)
          visit(kind, place(0, row), place(0, row + reach), row_);
        for (std::int64_t i = 0; i < 4 && kind % 2 == 0; ++i) {
          if (i / reach % 2 == half) visit(kind, place(i, row), place(i + reach, row), run_);
        }
      }
    }
  }

  template <bool OnlyPushes>
  void project_run(int kind, std::int64_t a, std::int64_t b, std::int64_t count) {
    for (std::int64_t k = 0; k < count; k += width) {
      const Points first = points(a + k), second = points(b + k), edge = second - first;
      const Floats wanted = lanes(lengths_[kind], a + k), length2 = squared_norm(edge);
      const auto acts =
          (wanted > 0) & (length2 > 1e-30F) & (OnlyPushes ? length2 < wanted * wanted : wanted > 0);
      if (lane_bits(acts) == 0) continue;
      const Floats near = lanes(mobility_, a + k), far = lanes(mobility_, b + k);
      const Floats share =
          choose(acts, (1 - wanted / sqrt(length2)) * (1.5F - 0.5F * (near + far)), 0);
      for (int axis = 0; axis < 3; ++axis) {
        store(&x_[axis * size_ + a + k], (first[axis] + near * share * edge[axis]).raw);
        store(&x_[axis * size_ + b + k], (second[axis] - far * share * edge[axis]).raw);
      }
    }
  }

  const Slab& slab_;
  Vec3 origin_;
  std::int64_t run_, row_, size_;
  /// All x, then all y, then all z.
  std::vector<float> x_, last_;
  std::vector<float> floor_, mobility_;
  /// By kind, and by the place of the first node. They are 0 where there is no constraint.
  std::array<std::vector<float>, 4> lengths_;
  Halo halo_;
};

}  // namespace

RelaxedShape relax(const Slab& slab, std::span<const Peg> pegs,
                   std::span<const Thread::Sample> filled, const Relaxation& how) {
  Relaxer relaxer(slab, pegs, filled, how);
  RelaxedShape shape{{}, relaxer.residual()};
  while (shape.sweeps < how.sweeps && shape.residual > how.tolerance) {
    if (shape.sweeps % sweeps_between_checks == 0) stop_if_asked(slab.comm);
    relaxer.sweep();
    ++shape.sweeps;
    if (shape.sweeps % sweeps_between_checks == 0 || shape.sweeps == how.sweeps)
      shape.residual = relaxer.residual();
  }
  for (std::size_t n = 0; n < filled.size(); ++n) {
    Vec3& point = shape.points.emplace_back(shape.sweeps > 0 ? relaxer.point(n) : filled[n].point);
    point.z = std::max(point.z, filled[n].point.z);
  }
  for (const Peg& peg : pegs) {
    if (peg.j >= slab.first_row && peg.j < slab.first_row + slab.rows)
      shape.points[(peg.j - slab.first_row) * slab.nx + peg.i] = peg.point;
  }
  return shape;
}

}  // namespace weft
