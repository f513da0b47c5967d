#include "solvers/materials/face_energy.hpp"
#include "solvers/materials/membrane_element.hpp"

namespace weft {
namespace {

/// The map from strains along a unit direction and across it to those of the warp, the weft and the
/// shear.
Mat3Lanes to_threads(const Vec2Lanes& direction) {
  const Lanes cc = direction.x * direction.x, ss = direction.y * direction.y,
              cs = direction.x * direction.y;
  return {{{{cc, ss, -cs}, {ss, cc, cs}, {2 * cs, -2 * cs, cc - ss}}}};
}

/// The energy of some triangles, with its derivatives by their strains in the principal frame.
struct BiotResponse {
  Lanes value = 0;
  Vec3Lanes stress;
  Mat3Lanes law;
};

/// Evaluates measured curves, in the frame of the threads. They go by the threads' own stretches,
/// and by the cosine between them. Biot's strains would let a fabric that shears easily lengthen
/// without stretching its threads. The Hessian leaves out the curvature of that cosine.
BiotResponse follow_curves(const TensionCurves& curves, const Vec3Lanes& strain) {
  const Lanes p = 1 + strain.x, q = 1 + strain.y, s = strain.z / 2;
  const Lanes warp = sqrt(p * p + s * s), weft = sqrt(q * q + s * s),
              cosine = s * (p + q) / (warp * weft);
  const Vec3Lanes along_warp{p / warp, 0, s / (2 * warp)}, along_weft{0, q / weft, s / (2 * weft)};
  const Mat3Lanes slopes{{along_warp, along_weft,
                          Vec3Lanes{s, s, (p + q) / 2} / (warp * weft) -
                              cosine / warp * along_warp - cosine / weft * along_weft}};

  BiotResponse own;
  for (int lane = 0; lane < Lanes::width; ++lane) {
    const Curve a = curves.warp.at(warp[lane] - 1), b = curves.weft.at(weft[lane] - 1),
                c = curves.shear.at(std::abs(cosine[lane]));
    own.value.raw[lane] = a.value + b.value + c.value;
    own.stress.x.raw[lane] = a.slope;
    own.stress.y.raw[lane] = b.slope;
    own.stress.z.raw[lane] = std::copysign(c.slope, cosine[lane]);
    own.law[0].x.raw[lane] = a.curvature;
    own.law[1].y.raw[lane] = b.curvature;
    own.law[2].z.raw[lane] = c.curvature;
  }
  const auto turning = [](const Lanes& tension, const Lanes& length, const Vec3Lanes& across) {
    return outer(choose(tension < 0, Lanes(0), tension) / (length * length * length) * across,
                 across);
  };
  return {own.value, own.stress * slopes,
          transpose(slopes) * own.law * slopes + turning(own.stress.x, warp, {-s, 0, p / 2}) +
              turning(own.stress.y, weft, {0, -s, q / 2})};
}

/// With F = R U, the energy is a function of U - 1. Everything is in the principal frame,
/// where a change of F is one of U, a spin of R in the plane, and a lift out of it.
class BiotElement {
 public:
  BiotElement(const PrincipalFrame& frame, const BiotResponse& response, double negative_curvature,
              const Vec3Lanes& excess)
      : frame_(frame), law_(response.law), stress_(response.stress) {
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
        law_(in_every_lane(model.scene.cloths[cloth].fabric.membrane_law())),
        curves_(model.scene.cloths[cloth].fabric.tension) {}

  std::string name() const override { return "membrane"; }

  void add_value(std::span<const Vec3> x, Sum& sum) override {
    add_over_faces(sum, [&](const Faces& faces) {
      const DeformationLanes f = faces.deformation(x);
      return respond(faces, f.stretches(), f.principal_direction()).value;
    });
  }

  void linearize(std::span<const Vec3> x, Linearization& sum) override {
    for_each_batch([&](const Faces& faces) {
      const DeformationLanes f = faces.deformation(x);
      const PrincipalFrame frame(faces.frame, f, f.stretches());
      const Vec3Lanes excess = sum.came_from.empty()
                                   ? Vec3Lanes{}
                                   : overshoot(frame, f, faces.deformation(sum.came_from));
      add(faces,
          BiotElement(frame, respond(faces, frame.stretch, frame.direction), sum.negative_curvature,
                      excess),
          sum);
    });
  }

  void project(std::span<const Vec3> x, Projection& projection) override {
    for_each_batch([&](const Faces& faces) {
      const DeformationLanes f = faces.deformation(x);
      const PrincipalFrame frame(faces.frame, f, f.stretches());
      project_elements(faces,
                       BiotElement(frame, respond(faces, frame.stretch, frame.direction), 0, {}),
                       projection);
    });
  }

 private:
  BiotResponse respond(const Faces& faces, const Vec2Lanes& stretch,
                       const Vec2Lanes& direction) const {
    const Mat3Lanes turn = to_threads(direction);
    const Vec3Lanes strain = turn * Vec3Lanes{stretch.x - 1, stretch.y - 1, 0};
    const BiotResponse own =
        curves_ ? follow_curves(*curves_, strain)
                : BiotResponse{dot(strain, law_ * strain) / 2, law_ * strain, law_};
    return {faces.area * own.value, faces.area * (own.stress * turn),
            faces.area * (transpose(turn) * own.law * turn)};
  }

  Mat3Lanes law_;
  std::shared_ptr<const TensionCurves> curves_;
};

const Registration<Membrane, SimpleMaterial<Membrane, Orthotropic>> entry{
    "orthotropic",
    "As isotropic, with a stiffness or a measured curve each for warp, weft and shear."};

}  // namespace
}  // namespace weft
