#include <algorithm>
#include <numbers>

#include "solvers/skins/anatomy/implicit_skin.hpp"
#include "solvers/skins/anatomy/muscle_solid.hpp"

namespace weft {
namespace {

constexpr int profile_size = 13;

/// The mean radius and height of each ring, as an angle and a distance on an ellipsoid scaled to a
/// ball.
std::vector<Vec2> outline_of(const std::vector<Vec3>& x, double half_length, double radius) {
  std::vector<Vec2> outline;
  for (auto node = x.begin(); node != x.end(); node += MuscleSolid::ring_size + 1) {
    double across = 0, along = 0;
    for (const Vec3& point : std::span(node + 1, MuscleSolid::ring_size)) {
      across += std::hypot(point.x, point.y) / (radius * MuscleSolid::ring_size);
      along += point.z / (half_length * MuscleSolid::ring_size);
    }
    outline.push_back({std::atan2(across, -along), std::hypot(across, along)});
  }
  std::ranges::sort(outline, {}, &Vec2::x);
  return outline;
}

class FiniteElement final : public ImplicitSkin {
 public:
  struct Options : ImplicitSkin::Options {
    double shear = MuscleTissue().shear, bulk = MuscleTissue().bulk, active = MuscleTissue().active;
  };
  static void declare(Schema<Options>& schema) {
    ImplicitSkin::declare(schema);
    schema.add("shear", &Options::shear, between(1, 1e12), "Pa", "The muscle's shear modulus.");
    schema.add("bulk", &Options::bulk, between(1, 1e12), "Pa", "Its bulk modulus.");
    schema.add("active", &Options::active, between(0, 1e12), "Pa",
               "The stress in its fibres at full tension.");
  }
  explicit FiniteElement(const Options& options)
      : ImplicitSkin(options), tissue_{options.shear, options.bulk, options.active} {}

 private:
  /// Tension acts through the fibres, and leaves the section's proportions alone.
  void reshape(const Muscle& muscle, double tension, MuscleShape& belly) const override {
    belly = MuscleShape::of(muscle, belly.axis, belly.outward, 0);
    const double bound = MuscleShape::of(muscle, muscle_axis(muscle, {}), {}, 0).half_length;
    const std::vector<Vec3> x =
        MuscleSolid(bound, muscle.radius, tissue_).solve(belly.half_length / bound, tension);
    const Keyed outline{outline_of(x, belly.half_length, std::sqrt(belly.height * belly.width))};
    for (int k = 0; k < profile_size; ++k)
      belly.profile.push_back(outline.at(std::numbers::pi * k / (profile_size - 1)));
  }

  MuscleTissue tissue_;
};

const Registration<Skin, FiniteElement> entry{
    "finite-element", "As implicit, over bellies of elastic tissue whose fibres pull."};

}  // namespace
}  // namespace weft
