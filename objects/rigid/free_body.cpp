#include "objects/rigid/free_body.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <variant>

#include "framework/geometry/shapes.hpp"
#include "framework/interfaces/assembler.hpp"
#include "framework/interfaces/integrator.hpp"
#include "io/scenes/plugin_choice.hpp"
#include "objects/rigid/mass_points.hpp"

namespace weft {
namespace {

// Every rank factorises a dense matrix with six rows for each.
constexpr std::int64_t most_free_bodies = 32;

/// A steady force on one mass point.
struct Push {
  std::array<LocalIndex, 1> vertices;
  Vec3 force, start;

  double value(std::span<const Vec3> x) const { return dot(force, start - x[vertices[0]]); }
  auto derivatives(std::span<const Vec3> /*x*/, const Linearization& /*request*/) const {
    return ElementDerivatives{std::array{-force}, [](int, int) { return Mat3{}; }};
  }
};

class BodyForces final : public Assembler<Push> {
 public:
  explicit BodyForces(const Model& model) : Assembler(model, "load") {
    for (const FreeBody& body : model.free_bodies) {
      for (const LocalIndex v : body.points)
        add({{v},
             model.scene.obstacles[model.objects[body.object].spec].force / 4,
             model.start(v)});
    }
  }
};

Freedom read_freedom(const Setting& list) {
  Freedom freedom{{false, false, false}, false};
  for (const Setting& item : list.one_or_many()) {
    const std::string word = item.word({"x", "y", "z", "turn"});
    (word == "turn" ? freedom.turns : freedom.shifts[word[0] - 'x']) = true;
  }
  return freedom;
}

}  // namespace

void read_free_body(const Setting& table, const Scene& scene, ObstacleSpec& obstacle) {
  const std::optional<Setting> mass = table.find("mass");
  if (!mass) {
    for (const std::string& key : free_body_keys) {
      if (table.find(key))
        table.at(key).fail(key == "velocity"
                               ? "this applies to a free body; give it a mass, or write motion = { "
                                 "velocity = ... }"
                               : "this applies to a free body; give it a mass, or remove this");
    }
    return;
  }
  if (std::holds_alternative<Plane>(obstacle.shape) || obstacle.deforming() != nullptr ||
      obstacle.radius > 0)
    mass->fail("only a sphere, a capsule or a closed mesh can be free; remove this");
  if (table.find("motion"))
    table.at("motion").fail("forces move a free body; remove this or the mass");
  if (!integrator_offers(scene.resolved, Integrator::moves_free_bodies) ||
      !scene.integrator()->has_inertia() || !scene.collision.response()->needs_every_pair())
    mass->fail(
        "these methods cannot move a free body; use the integrator newton, not in statics, and a "
        "response that checks every move, such as barrier");
  if (std::ranges::count_if(scene.obstacles, [](const ObstacleSpec& other) {
        return other.mass > 0;
      }) == most_free_bodies)
    mass->fail(fmt::format("a scene can have {} free bodies; use fewer", most_free_bodies));

  obstacle.mass = mass->number(between(1e-9, 1e9));
  obstacle.force = table.get("force", Vec3{}).vector();
  obstacle.freedom = read_freedom(table.get("free", Words{"x", "y", "z", "turn"}));
  obstacle.velocity = table.get("velocity", Vec3{}).vector();
  for (int axis = 0; axis < 3; ++axis) {
    if (obstacle.velocity[axis] != 0 && !obstacle.freedom.shifts[axis])
      table.at("velocity")
          .fail(
              fmt::format("the body is not free along {}; add that to 'free', or make this 0 there",
                          "xyz"[axis]));
  }
}

void add_free_body(ModelBuilder& builder, Object object, Mesh mesh) {
  const ObstacleSpec& spec = builder.scene().obstacles[object.spec];
  const Capsule* const capsule = std::get_if<Capsule>(&spec.shape);
  MassSpread spread;
  collectively(builder.comm(), [&] {
    try {
      if (capsule == nullptr)
        object.surface = std::make_shared<const Mesh>(mesh = merge_coincident(mesh));
      spread = capsule != nullptr ? spread_of(*capsule) : spread_of(mesh);
    } catch (const InputError& error) {
      throw InputError(spec.place + ": " + error.what());
    }
  });
  const bool has_axis = capsule != nullptr && mesh.points.size() == 2;
  std::ranges::copy(mass_points(spread), std::back_inserter(mesh.points));
  MeshShare share = share_replica(builder.comm(), mesh);
  share.segment_count = has_axis ? 1 : 0;
  if (has_axis && builder.comm().is_root())
    share.segments.push_back({0, {0, 1}, {mesh.points[0], mesh.points[1]}});
  object.role = Object::Role::free;
  builder.add(std::move(object), share);
}

std::unique_ptr<Energy> body_forces(const Model& model) {
  return std::make_unique<BodyForces>(model);
}

}  // namespace weft
