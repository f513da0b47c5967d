#include "solvers/materials/face_energy.hpp"
#include "solvers/materials/membrane_element.hpp"

namespace weft {
namespace {

/// The law for strains along a unit direction and across it, from that for warp and weft.
Mat3 turned_law(const Mat3& law, const Vec2& direction) {
  const double cc = direction.x * direction.x, ss = direction.y * direction.y,
               cs = direction.x * direction.y;
  const Mat3 to_threads{{{{cc, ss, -cs}, {ss, cc, cs}, {2 * cs, -2 * cs, cc - ss}}}};
  return transpose(to_threads) * law * to_threads;
}

/// With F = R U, the energy is (U - 1) : law : (U - 1) / 2. Everything is in the principal frame,
/// where a change of F is one of U, a spin of R in the plane, and a lift out of it.
class BiotElement {
 public:
  BiotElement(const PrincipalFrame& frame, const Mat3& law, double negative_curvature,
              const Vec3& excess)
      : frame_(frame),
        law_(turned_law(law, frame.direction)),
        stress_(law_ * Vec3{frame.stretch.x - 1, frame.stretch.y - 1, 0}) {
    const auto [s1, s2] = frame.stretch;
    for (int k = 0; k < 3; ++k) {
      const auto [a, b] = frame.shape[k];
      strain_slope_[k] = {{a * frame.first, b * frame.second,
                           2 / (s1 + s2) * (s1 * b * frame.first + s2 * a * frame.second)}};
      spin_slope_[k] = (a * frame.second - b * frame.first) / (s1 + s2);
    }
    const Vec3 expected = stress_ - law_ * excess;
    lift_ = {expected.x / s1, expected.y / s2, 2 * expected.z / (s1 + s2)};
    spin_ = expected.x * s1 + expected.y * s2;
    if (spin_ < 0) spin_ *= negative_curvature;
    // This term can only make the Hessian less definite, so it goes with the negative ones.
    spin_strain_ =
        negative_curvature * Vec3{-lift_.z * s2, lift_.z * s1, (expected.x - expected.y) / 2};
    lift_ = softened(lift_, negative_curvature);
  }

  Vec3 gradient(int corner) const { return stress_ * strain_slope_[corner]; }

  Mat3 hessian(int i, int j) const {
    const Vec2 &a = frame_.shape[i], &b = frame_.shape[j];
    const double lift =
        lift_.x * a.x * b.x + lift_.y * a.y * b.y + lift_.z * (a.x * b.y + a.y * b.x);
    return transpose(strain_slope_[i]) * (law_ * strain_slope_[j]) +
           outer(lift * frame_.normal, frame_.normal) +
           outer(spin_slope_[i], spin_ * spin_slope_[j] + spin_strain_ * strain_slope_[j]) +
           outer(spin_strain_ * strain_slope_[i], spin_slope_[j]);
  }

 private:
  PrincipalFrame frame_;
  Mat3 law_;
  Vec3 stress_;
  /// By corner: of the three strains, and of the spin.
  std::array<Mat3, 3> strain_slope_;
  std::array<Vec3, 3> spin_slope_;
  /// The stress's stiffness against lifts, against spins, and between spins and strains.
  Vec3 lift_;
  double spin_;
  Vec3 spin_strain_;
};

class Orthotropic final : public FaceEnergy {
 public:
  Orthotropic(const Model& model, int cloth)
      : FaceEnergy(model, cloth), law_(model.scene.cloths[cloth].fabric.membrane_law()) {}

  std::string name() const override { return "membrane"; }

  double value(std::span<const Vec3> x) override {
    return total([&](const Face& face) {
      const Deformation f = face.deformation(x);
      const Vec2 stretch = f.stretches();
      const Vec3 strain{stretch.x - 1, stretch.y - 1, 0};
      return face.area * dot(strain, turned_law(law_, f.principal_direction()) * strain) / 2;
    });
  }

  void linearize(std::span<const Vec3> x, Linearization& sum) override {
    for (const Face& face : elements_) {
      const Deformation f = face.deformation(x);
      const PrincipalFrame frame(face.frame, f, f.stretches());
      const Vec3 excess =
          sum.came_from.empty() ? Vec3{} : overshoot(frame, f, face.deformation(sum.came_from));
      add(face, BiotElement(frame, face.area * law_, sum.negative_curvature, excess), sum);
    }
  }

 private:
  Mat3 law_;
};

const Registration<Membrane, SimpleMaterial<Membrane, Orthotropic>> entry{
    "orthotropic", "As isotropic, with a stiffness each for warp, weft and shear."};

}  // namespace
}  // namespace weft
