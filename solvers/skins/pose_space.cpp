#include <Eigen/Cholesky>
#include <fmt/format.h>

#include "framework/core/error.hpp"
#include "objects/bodies/rigs/pose.hpp"
#include "solvers/skins/weighted_skin.hpp"

namespace weft {
namespace {

/// Lewis, Cordner and Fong 2000.
class PoseSpace final : public WeightedSkin {
 public:
  struct Options : WeightOptions {
    double falloff = 0.7;
  };
  static void declare(Schema<Options>& schema) {
    declare_weights(schema);
    schema.add("falloff", &Options::falloff, above(0), "rad",
               "How far from its pose a sculpt acts.");
  }
  explicit PoseSpace(const Options& options) : WeightedSkin(options), falloff_(options.falloff) {}

  Mesh bind(const Rig& whole) override {
    Mesh mesh = WeightedSkin::bind(whole);
    if (whole.sculpts.empty())
      throw InputError(
          "the skin pose-space needs a sculpt; add an [[obstacle.sculpt]], or choose linear");
    for (int joint = 0; joint < std::ssize(whole.joints); ++joint) {
      if (std::ranges::any_of(whole.sculpts, [&](const Sculpt& sculpt) {
            return sculpt.stance.turns[joint].v != Vec3{};
          }))
        joints_.push_back(joint);
    }
    // The bind pose comes first, and needs no correction.
    keys_.emplace_back(joints_.size());
    Eigen::MatrixXd shifts =
        Eigen::MatrixXd::Zero(std::ssize(whole.sculpts) + 1, 3 * std::ssize(mesh.points));
    for (const Sculpt& sculpt : whole.sculpts) add_sculpt(sculpt, shifts);
    Eigen::MatrixXd kernel(shifts.rows(), shifts.rows());
    for (Eigen::Index k = 0; k < kernel.rows(); ++k) kernel.col(k) = nearness(keys_[k]);
    amounts_ = kernel.ldlt().solve(shifts);
    return mesh;
  }

  std::vector<Vec3> deform(const Pose& pose) const override {
    const Eigen::VectorXd weights = nearness(key_of(pose));
    std::vector<Vec3> points = pose.points;
    for (std::size_t place = 0; place < points.size(); ++place) {
      const auto v = static_cast<Eigen::Index>(pose.vertex(place));
      for (int k = 0; k < 3; ++k) points[place][k] += amounts_.col(3 * v + k).dot(weights);
      points[place] = blended_move(pose, influences(v))(points[place]);
    }
    return points;
  }

 private:
  /// The rotation vectors of the joints that any sculpt turns.
  using Key = std::vector<Vec3>;

  Key key_of(const Pose& pose) const {
    Key key;
    for (const int joint : joints_) key.push_back(turn_at(rig(), pose, joint).rotation_vector());
    return key;
  }

  Eigen::VectorXd nearness(const Key& key) const {
    Eigen::VectorXd values(keys_.size());
    for (Eigen::Index k = 0; k < values.size(); ++k) {
      double squared = 0;
      for (std::size_t j = 0; j < key.size(); ++j) squared += squared_norm(key[j] - keys_[k][j]);
      values[k] = std::exp(-squared / (2 * falloff_ * falloff_));
    }
    return values;
  }

  void add_sculpt(const Sculpt& sculpt, Eigen::MatrixXd& shifts) {
    const Pose pose = pose_in(rig(), sculpt.stance);
    const Eigen::Index row = std::ssize(keys_);
    if (nearness(key_of(pose)).maxCoeff() > 1 - 1e-6)
      throw InputError(fmt::format(
          "sculpt {} repeats the bind pose or an earlier sculpt's; remove it, or change its pose",
          row - 1));
    keys_.push_back(key_of(pose));
    for (Eigen::Index v = 0; v < std::ssize(pose.points); ++v) {
      const Transform move = blended_move(pose, influences(v));
      if (std::abs(determinant(move.linear)) < 1e-6)
        throw InputError(fmt::format(
            "in the pose of sculpt {}, blending collapses vertex {}; sculpt a milder pose", row - 1,
            v));
      const Vec3 shift = inverse(move)(sculpt.points[v]) - pose.points[v];
      for (int k = 0; k < 3; ++k) shifts(row, 3 * v + k) = shift[k];
    }
  }

  double falloff_;
  std::vector<int> joints_;
  std::vector<Key> keys_;
  /// A row for each key, and a column for each coordinate.
  Eigen::MatrixXd amounts_;
};

const Registration<Skin, PoseSpace> entry{
    "pose-space",
    "Linear blending, corrected towards the shapes that were sculpted for nearby poses."};

}  // namespace
}  // namespace weft
