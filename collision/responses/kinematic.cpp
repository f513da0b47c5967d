#include <algorithm>

#include "collision/responses/friction_law.hpp"
#include "collision/responses/impulse_solver.hpp"
#include "collision/responses/oriented_contacts.hpp"
#include "framework/core/registry.hpp"
#include "framework/interfaces/hooks.hpp"

namespace weft {
namespace {

// Over the distance of contact: how near a pair must come to bear a load, and to be swept in case
// it does; how far it may sink before positions are corrected; and their most in one step.
constexpr double touching_share = 0.01, swept_share = 0.05, sunk_share = 1e-3,
                 most_correction = 0.5;
// By default the sweeps may leave an error of a twentieth of gravity, or this speed if that is
// more.
constexpr double left_acceleration = 0.5, least_tolerance = 1e-5;

double speed_of(const Contact& contact, std::span<const Vec3> velocities) {
  Vec3 sum;
  for (int k = 0; k < 4; ++k)
    sum += contact.closest.weights[k] * velocities[contact.pair.vertices[k]];
  return dot(sum, contact.normal());
}

/// Corrects velocities and then positions, with no force of contact, after Volino, Courchesne and
/// Magnenat-Thalmann (1995). The equations are weft's own. Each contact is a layer as thick as the
/// distance of contact, which creeps under a pressure above its yield, and later recovers.
class Kinematic final : public Response {
 public:
  struct Options {
    double bounce = 0.1, bounce_speed = 0.05, yield_pressure = 200, viscosity = 1e6,
           least_thickness = 0.4, recovery = 0.5, tolerance = 0;
    int sweeps = 1000;
    double reach = OrientedContacts::Options{}.reach;
    int memory = OrientedContacts::Options{}.memory;
    bool solid_obstacles = OrientedContacts::Options{}.solid_obstacles;
  };
  static void declare(Schema<Options>& schema) {
    schema.add("bounce", &Options::bounce, between(0, 1), "",
               "The share of its speed with which a pair rebounds.");
    schema.add("bounce_speed", &Options::bounce_speed, at_least(0), "m/s",
               "Slower pairs do not rebound.");
    schema.add("yield_pressure", &Options::yield_pressure, at_least(0), "Pa",
               "A contact creeps thinner under more than this; 0 for never.");
    schema.add("viscosity", &Options::viscosity, above(0), "Pa s/m",
               "The pressure past yield, over the speed of that creep.");
    schema.add("least_thickness", &Options::least_thickness, between(0.01, 1), "",
               "Where the creep ends, over the distance of contact.");
    schema.add("recovery", &Options::recovery, at_least(0), "s",
               "The time in which a dent fades by a factor of e; 0 for never.");
    schema.add("tolerance", &Options::tolerance, at_least(0), "m/s",
               "Sweeps end once none changes a pair's velocity by more. With 0, it is 0.5 m/s^2 "
               "times the step, and at least 1e-5 m/s.");
    schema.add("sweeps", &Options::sweeps, at_least(1), "They also end after this many.");
    schema.add("reach", &Options::reach, between(1.1, 10), "",
               "How far pairs are followed, over the distance of contact.");
    schema.add("memory", &Options::memory, between(0, 1000),
               "For this many frames, a contact that was lost keeps its sides.");
    schema.add("solid_obstacles", &Options::solid_obstacles,
               "Cloth belongs outside a closed obstacle. Turn it off for cloth in a drum.");
  }
  explicit Kinematic(const Options& options) : options_(options) {}

  void attach(const CollisionContext& context) override {
    context_ = std::make_unique<CollisionContext>(context);
    contacts_ = std::make_unique<OrientedContacts>(
        context,
        OrientedContacts::Options{options_.reach, options_.memory, options_.solid_obstacles});
    solver_ = std::make_unique<ImpulseSolver>(context.pairs);
    forces_.resize(context.model.owned_count());
    pressing_.resize(forces_.size());
  }

  void begin_step(const State& state, double /*dt*/) override { arrival_ = state.v; }

  void correct_velocities(State& state, double dt) override {
    const auto timer = context_->profile.time(Phase::contact);
    const Model& model = context_->model;
    const std::span<OrientedContact> all = contacts_->find(state, dt);
    choose_layers(all);
    claims_ = sum_on_faces([&](std::size_t n) { return layers_[n].is_touching ? 1 : 0; });
    for (Layer& layer : layers_)
      layer.area = share_of(layer, [&](LocalIndex v, int) { return contacts_->area_of(v); });
    surface().extend(arrival_);
    const FrictionLaw law(model, state.time, dt);
    solver_->clear();
    for (const Layer& layer : layers_) solver_->add(link_of(layer, law, dt));
    const VertexField before = state.v;
    solver_->solve(state.v, options_.sweeps,
                   options_.tolerance > 0 ? options_.tolerance
                                          : std::max(least_tolerance, left_acceleration * dt));
    update_memories(all, dt);
    contacts_->remember(state, dt);

    for (LocalIndex v = 0; v < model.owned_count(); ++v)
      forces_[v] = model.mass[v] / dt * (state.v[v] - before[v]);
    last_dt_ = dt;
    std::ranges::fill(pressing_, 0);
    solver_->add_pressing(1 / dt, pressing_);
  }

  /// Velocities stay as they are, so this adds no kinetic energy.
  void correct_positions(State& state, std::span<const Vec3> /*before*/, double /*dt*/) override {
    const auto timer = context_->profile.time(Phase::contact);
    const double distance = context_->model.scene.collision.distance;
    VertexField x = state.x, shifts(x.size());
    surface().extend(x);
    ImpulseSolver solver(context_->pairs);
    double deepest = 0;
    for (const Layer& layer : layers_) {
      const OrientedContact& contact = *layer.contact;
      const double depth = thickness_of(contact) + contact.range.offset - speed_of(contact, x);
      deepest = std::max(deepest, depth);
      solver.add({contact.pair.vertices, contact.closest.weights, contact.normal(),
                  std::min(depth, most_correction * contact.range.distance)});
    }
    if (!context_->model.comm.any(deepest > sunk_share * distance)) return;
    solver.solve(shifts, options_.sweeps, sunk_share * distance);
    for (std::size_t v = 0; v < shifts.size(); ++v) {
      if (const double length = norm(shifts[v]); length > 0)
        state.x[v] += std::min(1.0, most_correction * distance / length) * shifts[v];
    }
  }

  Sweeps take_sweeps() override { return solver_->take_sweeps(); }
  VertexField forces(const State& /*state*/) override { return forces_; }
  bool add_obstacle_forces(const State& /*state*/, ObstacleForces& sums) override {
    solver_->add_obstacle_forces(1 / last_dt_, sums);
    return true;
  }
  std::vector<double> pressing(const State& /*state*/) override { return pressing_; }

 private:
  /// A contact that may act in this step.
  struct Layer {
    OrientedContact* contact;
    bool is_touching;
    double area = 0;
  };

  using ByFace = std::vector<std::array<double, 2>>;

  const Surface& surface() const { return context_->pairs.surface(); }
  static double thickness_of(const OrientedContact& contact) {
    return contact.range.distance - contact.memory.dent;
  }
  double deepest_dent(const OrientedContact& contact) const {
    return (1 - options_.least_thickness) * contact.range.distance;
  }

  /// Another contact may stop one of a pair's primitives, so each vertex's whole move counts.
  void choose_layers(std::span<OrientedContact> contacts) {
    const std::span<const Vec3> move = context_->pairs.move();
    layers_.clear();
    for (OrientedContact& contact : contacts) {
      if (!contact.can_act()) continue;
      const double room = contact.gap() - thickness_of(contact),
                   closing = std::max(0.0, -speed_of(contact, move));
      double furthest = closing;
      for (const LocalIndex v : contact.pair.vertices)
        furthest = std::max(furthest, std::abs(dot(move[v], contact.normal())));
      if (room - furthest < swept_share * contact.range.distance)
        layers_.push_back({&contact, room - closing < touching_share * contact.range.distance});
    }
  }

  /// Which face of its vertex k a contact is on.
  int face_of(const Contact& contact, int k) const {
    return contact.closest.weights[k] *
                       dot(contact.normal(), contacts_->normals()[contact.pair.vertices[k]]) >
                   0
               ? 1
               : 0;
  }

  /// Collective. Sums `amount(layer's number)` on the faces of the surface's vertices, by weight.
  template <class Amount>
  ByFace sum_on_faces(Amount amount) const {
    const LocalMesh& mesh = context_->model.mesh;
    ByFace sums(mesh.vertices.size());
    for (std::size_t n = 0; n < layers_.size(); ++n) {
      const Contact& contact = *layers_[n].contact;
      for (int k = 0; k < 4; ++k) {
        if (const LocalIndex v = contact.pair.vertices[k]; mesh.owns(v))
          sums[v][face_of(contact, k)] += std::abs(contact.closest.weights[k]) * amount(n);
      }
    }
    surface().spread(sums);
    return sums;
  }

  /// Each face of a cloth vertex shares `amount(vertex, face)` among the contacts that touch it, by
  /// their weights. This is what one of them gets, halved between two cloths.
  template <class Amount>
  double share_of(const Layer& layer, Amount amount) const {
    const Contact& contact = *layer.contact;
    const auto is_cloth = [&](int k) { return contacts_->area_of(contact.pair.vertices[k]) > 0; };
    double sum = 0;
    for (int k = 0; k < 4; ++k) {
      const double weight = std::abs(contact.closest.weights[k]);
      if (weight == 0 || !is_cloth(k)) continue;
      const LocalIndex v = contact.pair.vertices[k];
      const int face = face_of(contact, k);
      sum += amount(v, face) * weight / (claims_[v][face] + (layer.is_touching ? 0 : weight));
    }
    return is_cloth(0) && is_cloth(3) ? sum / 2 : sum;
  }

  ImpulseSolver::Link link_of(const Layer& layer, const FrictionLaw& law, double dt) const {
    const OrientedContact& contact = *layer.contact;
    const ContactMemory& memory = contact.memory;
    const Vec3 normal = contact.normal();
    const double room = contact.gap() - thickness_of(contact),
                 change = speed_of(contact, context_->pairs.move());
    // What a load adds within the step is no approach, or cloth at rest under it would bounce.
    const double approach = -std::max(change / dt, speed_of(contact, arrival_));
    const bool bounces =
        room + change < 0 && approach > options_.bounce_speed && contact.distance > 0;
    const auto [coefficient, carried] = law.of(surface(), contact);
    return {contact.pair.vertices,
            contact.closest.weights,
            normal,
            bounces ? options_.bounce * approach : -std::max(0.0, room) / dt,
            coefficient,
            carried / dt,
            dt * memory.force,
            dt * (memory.friction - dot(memory.friction, normal) * normal),
            options_.yield_pressure > 0 ? options_.yield_pressure * layer.area * dt : HUGE_VAL,
            options_.viscosity * layer.area * dt,
            (deepest_dent(contact) - memory.dent) / dt};
  }

  /// The sweeps divide a load among nearly equal contacts far more slowly than they find the load
  /// itself. So dents follow each contact's share of the load on its vertices.
  void update_memories(std::span<OrientedContact> contacts, double dt) const {
    const ByFace loads = sum_on_faces([&](std::size_t n) { return solver_->links()[n].along; });
    const double kept = options_.recovery > 0 ? std::max(0.0, 1 - dt / options_.recovery) : 1;
    std::size_t n = 0;
    for (OrientedContact& contact : contacts) {
      ImpulseSolver::Link link{};
      double load = 0;
      if (n < layers_.size() && layers_[n].contact == &contact) {
        if (layers_[n].is_touching)
          load = share_of(layers_[n], [&](LocalIndex v, int face) { return loads[v][face]; });
        link = solver_->links()[n++];
      }
      ContactMemory& memory = contact.memory;
      memory.force = link.along / dt;
      memory.friction = link.across / dt;
      memory.dent = load > link.yield
                        ? std::min(deepest_dent(contact),
                                   memory.dent + dt * (load - link.yield) / link.stickiness)
                        : kept * memory.dent;
    }
  }

  Options options_;
  std::unique_ptr<CollisionContext> context_;
  std::unique_ptr<OrientedContacts> contacts_;
  std::unique_ptr<ImpulseSolver> solver_;
  /// Of the present step: the velocities that it began with, and its contacts.
  VertexField arrival_;
  std::vector<Layer> layers_;
  ByFace claims_;
  VertexField forces_;
  std::vector<double> pressing_;
  double last_dt_ = 1;
};

const Registration<Response, Kinematic> entry{
    "kinematic",
    "Corrects velocities and positions, with bounce, friction and layers that compress.",
    {.needs = {takes_corrections}}};

}  // namespace
}  // namespace weft
