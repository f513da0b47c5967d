#include "solvers/materials/face_energy.hpp"
#include "solvers/materials/membrane_element.hpp"

namespace weft {
namespace {

/// The law for strains along a unit direction and across it, from that for warp and weft.
Mat3Lanes turned_law(const Mat3Lanes& law, const Vec2Lanes& direction) {
  const Lanes cc = direction.x * direction.x, ss = direction.y * direction.y,
              cs = direction.x * direction.y;
  const Mat3Lanes to_threads{{{{cc, ss, -cs}, {ss, cc, cs}, {2 * cs, -2 * cs, cc - ss}}}};
  return transpose(to_threads) * law * to_threads;
}

/// With F = R U, the energy is (U - 1) : law : (U - 1) / 2. Everything is in the principal frame,
/// where a change of F is one of U, a spin of R in the plane, and a lift out of it.
class BiotElement {
 public:
  BiotElement(const PrincipalFrame& frame, const Mat3Lanes& law, double negative_curvature,
              const Vec3Lanes& excess)
      : frame_(frame),
        law_(turned_law(law, frame.direction)),
        stress_(law_ * Vec3Lanes{frame.stretch.x - 1, frame.stretch.y - 1, 0}) {
    const auto [s1, s2] = frame.stretch;
    for (int k = 0; k < 3; ++k) {
      const auto [a, b] = frame.shape[k];
      strain_slope_[k] = {{a * frame.first, b * frame.second,
                           2 / (s1 + s2) * (s1 * b * frame.first + s2 * a * frame.second)}};
      spin_slope_[k] = (a * frame.second - b * frame.first) / (s1 + s2);
    }
    const Vec3Lanes expected = stress_ - law_ * excess;
    lift_ = {expected.x / s1, expected.y / s2, 2 * expected.z / (s1 + s2)};
    spin_ = expected.x * s1 + expected.y * s2;
    spin_ = choose(spin_ < 0, negative_curvature * spin_, spin_);
    // This term can only make the Hessian less definite, so it goes with the negative ones.
    spin_strain_ =
        negative_curvature * Vec3Lanes{-lift_.z * s2, lift_.z * s1, (expected.x - expected.y) / 2};
    lift_ = softened(lift_, negative_curvature);
  }

  Vec3Lanes gradient(int corner) const { return stress_ * strain_slope_[corner]; }

  const Mat3Lanes& slopes(int corner) const { return strain_slope_[corner]; }
  const Vec3Lanes& stress() const { return stress_; }
  const Mat3Lanes& stiffness() const { return law_; }

  Mat3Lanes hessian(int i, int j) const {
    const Vec2Lanes &a = frame_.shape[i], &b = frame_.shape[j];
    const Lanes lift =
        lift_.x * a.x * b.x + lift_.y * a.y * b.y + lift_.z * (a.x * b.y + a.y * b.x);
    return transpose(strain_slope_[i]) * (law_ * strain_slope_[j]) +
           outer(lift * frame_.normal, frame_.normal) +
           outer(spin_slope_[i], spin_ * spin_slope_[j] + spin_strain_ * strain_slope_[j]) +
           outer(spin_strain_ * strain_slope_[i], spin_slope_[j]);
  }

 private:
  PrincipalFrame frame_;
  Mat3Lanes law_;
  Vec3Lanes stress_;
  /// By corner: of the three strains, and of the spin.
  std::array<Mat3Lanes, 3> strain_slope_;
  std::array<Vec3Lanes, 3> spin_slope_;
  /// The stress's stiffness against lifts, against spins, and between spins and strains.
  Vec3Lanes lift_;
  Lanes spin_ = 0;
  Vec3Lanes spin_strain_;
};

class Orthotropic final : public FaceEnergy {
 public:
  Orthotropic(const Model& model, int cloth)
      : FaceEnergy(model, cloth),
        law_(in_every_lane(model.scene.cloths[cloth].fabric.membrane_law())) {}

  std::string name() const override { return "membrane"; }

  void add_value(std::span<const Vec3> x, Sum& sum) override {
    add_over_faces(sum, [&](const Faces& faces) {
      const DeformationLanes f = faces.deformation(x);
      const Vec2Lanes stretch = f.stretches();
      const Vec3Lanes strain{stretch.x - 1, stretch.y - 1, 0};
      return faces.area * dot(strain, turned_law(law_, f.principal_direction()) * strain) / 2;
    });
  }

  void linearize(std::span<const Vec3> x, Linearization& sum) override {
    for_each_batch([&](const Faces& faces) {
      const DeformationLanes f = faces.deformation(x);
      const PrincipalFrame frame(faces.frame, f, f.stretches());
      const Vec3Lanes excess = sum.came_from.empty()
                                   ? Vec3Lanes{}
                                   : overshoot(frame, f, faces.deformation(sum.came_from));
      add(faces, BiotElement(frame, faces.area * law_, sum.negative_curvature, excess), sum);
    });
  }

  void list_constraints(std::span<const Vec3> x, std::vector<Constraint>& list) override {
    for_each_batch([&](const Faces& faces) {
      const DeformationLanes f = faces.deformation(x);
      append(faces, BiotElement({faces.frame, f, f.stretches()}, faces.area * law_, 0, {}), list);
    });
  }

 private:
  Mat3Lanes law_;
};

const Registration<Membrane, SimpleMaterial<Membrane, Orthotropic>> entry{
    "orthotropic", "As isotropic, with a stiffness each for warp, weft and shear."};

}  // namespace
}  // namespace weft
