#include "solvers/wrinkles/two_mesh/detail_filter.hpp"

#include <Eigen/SparseCholesky>

#include <algorithm>

namespace weft {

struct DetailFilter::Factors {
  Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> solver;
};

DetailFilter::DetailFilter(const Comm& comm, const LocalAverages& averages)
    : averages_(averages), factors_(std::make_unique<Factors>()) {
  const Triangles triangles = averages.triangles();
  FixedSums sums(9 * triangles.size(), 1.0 / 1024);
  for (std::size_t v = 0; v < averages.ties().size(); ++v) {
    for (int k = 0; k < 9; ++k)
      sums.add(9 * averages.ties()[v].place.triangle + k,
               averages.share(v, k / 3) * averages.share(v, k % 3));
  }
  const std::vector<double> totals = sums.totals(comm);
  std::vector<Eigen::Triplet<double>> entries;
  entries.reserve(totals.size());
  for (std::size_t k = 0; k < totals.size(); ++k)
    entries.emplace_back(triangles[k / 9][k / 3 % 3], triangles[k / 9][k % 3], totals[k]);
  Eigen::SparseMatrix<double> matrix(std::ssize(averages.masses()), std::ssize(averages.masses()));
  matrix.setFromTriplets(entries.begin(), entries.end());
  factors_->solver.compute(matrix);
}

DetailFilter::~DetailFilter() = default;

void DetailFilter::apply(std::span<Vec3> field) const {
  std::vector<Vec3> coarse = averages_.of(field);
  Eigen::Map<Eigen::Matrix<double, Eigen::Dynamic, 3, Eigen::RowMajor>> rows(&coarse.front().x,
                                                                             std::ssize(coarse), 3);
  const Eigen::MatrixXd multipliers = factors_->solver.solve(Eigen::MatrixXd(rows));
  rows = multipliers;
  for (std::size_t v = 0; v < field.size(); ++v) {
    const auto& corners = averages_.triangles()[averages_.ties()[v].place.triangle];
    for (int k = 0; k < 3; ++k) field[v] -= averages_.share(v, k) * coarse[corners[k]];
  }
}

}  // namespace weft
