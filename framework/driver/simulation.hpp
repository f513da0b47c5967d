#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "framework/driver/balancer.hpp"
#include "framework/driver/start_check.hpp"
#include "framework/driver/step_failure.hpp"
#include "framework/interfaces/detector.hpp"
#include "framework/interfaces/integrator.hpp"
#include "framework/interfaces/observer.hpp"
#include "framework/model/schedule.hpp"
#include "framework/model/sorted_state.hpp"

namespace weft {

/// The timestep driver: a model, its state, and the scene's plugins. Every function but the
/// accessors is collective. The long ones throw `Stopped` if a rank gets a stop signal.
///
/// A step may begin with a new partition. That renumbers the local vertices and makes the plugins
/// anew, so keep no local index, and no reference to `pairs` or `response`, from step to step. If a
/// cloth adapts, the permanent ids change too.
class Simulation {
 public:
  /// Fields of the state that say how far each vertex starts from its place in the mesh: after
  /// untangling, and after an edit of the mesh.
  static constexpr const char *repair_field = "untangle.shift", *shift_field = "start.shift";

  Simulation(const Comm& comm, Scene scene);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  /// Says why the present positions cannot be a start, if the response needs a clean one. Before
  /// the first step, it first runs the scene's untangler, if there is one.
  std::optional<BadStart> check_start();
  /// Like `check_start`, but under any response, and without untangling.
  std::optional<BadStart> find_fault();
  /// Lets an untangler move the cloth, and records how far it went.
  void separate(Untangler& untangler);
  /// Says how far an untangler has moved the cloth, if one has run.
  const std::optional<Repair>& repair() const { return repair_; }

  /// Passes the present state to the observers, and then runs to the last frame. Once `should_stop`
  /// is true on any rank, it drops the step that is under way and returns false. A stop signal also
  /// drops the step, and throws `Stopped` unless `should_stop` is true.
  bool run(std::span<Observer* const> observers = {},
           const std::function<bool()>& should_stop = {});

  /// Takes the schedule's next step, and passes a frame to the observers if one is due. It treats
  /// `should_stop` as `run` does. A step that fails is retried as two halves, and if that does not
  /// help, this throws `StepFailure` with the cause. After that or `Stopped`, the state is as it
  /// was before the step, and the simulation can go on.
  bool step(std::span<Observer* const> observers = {},
            const std::function<bool()>& should_stop = {});

  /// Says whether a run with `TimeSpec::settle` has come to rest.
  bool has_settled() const;

  /// Passes the present state to the observers as a frame.
  void show(std::span<Observer* const> observers) { show_frame(observers, &Observer::on_frame); }

  /// Replaces the state by one that a simulation of the same model had after `steps` steps. That
  /// simulation may have had any number of ranks.
  void restore(const SortedState& state, std::int64_t steps);

  /// Partitions the cloth again by its present positions and recent work, and migrates the state.
  void rebalance();

  /// Switches to a scene that differs only in its world and its fabrics. If a plugin refuses it, or
  /// the cloth would be past its new strain limit, this throws and nothing changes.
  void retune(Scene scene);

  /// Makes these vertices follow their drags, and frees those that were dragged before.
  void hold(std::map<VertexId, Drag> drags);

  /// Frees some pinned vertices for good. The ids are sorted. The state records it, so it lasts
  /// through edits and checkpoints. If the cloth could not go on so, this refuses and changes
  /// nothing.
  void release_pins(std::span<const VertexId> vertices);
  /// Pins and frees the same vertices as another simulation had done in its state. `restore` does
  /// so itself.
  void recall_pins(const SortedState& state);

  /// Returns the force on each owned vertex, without gravity and drag, in newtons.
  VertexField internal_forces();

  const Model& model() const { return model_; }
  const Schedule& schedule() const { return schedule_; }
  const Balancer& balancer() const { return balancer_; }
  Dynamics dynamics();
  State& state() { return state_; }
  const State& state() const { return state_; }
  NearPairs& pairs() { return *plugins_->pairs; }
  const NearPairs& pairs() const { return *plugins_->pairs; }
  const Integrator& integrator() const { return *plugins_->integrator; }
  Response& response() { return *plugins_->response; }
  Profile& profile() { return profile_; }
  const Profile& profile() const { return profile_; }
  std::int64_t steps_taken() const { return steps_taken_; }
  std::int64_t rebalance_count() const { return rebalance_count_; }
  /// How often the meshes have adapted since this simulation was made.
  std::int64_t remesh_count() const { return remesh_count_; }
  /// Returns the number of this rank's vertices in the mesh halo and the collision halo together.
  std::int64_t ghost_count() const;

 private:
  /// The plugins and their storage, which are made again after each partition.
  struct Plugins {
    std::vector<std::unique_ptr<Energy>> energies;
    std::unique_ptr<Linearization> linearization;
    std::unique_ptr<Detector> detector;
    std::unique_ptr<Ccd> ccd;
    std::unique_ptr<NearPairs> pairs;
    std::unique_ptr<Response> response;
    std::unique_ptr<Integrator> integrator;
  };

  void make_plugins();
  /// Has `change` deal the model out anew, and moves the state with it.
  void migrate(const std::function<void(SortedState&)>& change);
  void adapt_meshes();
  void adopt(Scene scene);
  /// Gives each of these vertices its motion, where -1 releases it, and partitions the cloth again.
  void set_pins(std::span<const VertexId> vertices, std::span<const std::int64_t> motions);

  /// Has pins take hold or let go, if the next step is the first with that change.
  void switch_pins();
  void untangle();
  /// Tells the model how far the start was moved and where pins have taken hold, if the state says
  /// so.
  void recall_start();

  /// Returns false if the step was interrupted.
  bool try_step(std::span<Observer* const> observers);
  bool advance_to(double end, int halvings, StepReport& report,
                  std::span<Observer* const> observers);
  /// Makes one attempt at a step, and leaves the state wherever the integrator ends.
  StepResult attempt(double dt);
  /// Resets the plugins after an exception has cut their work short.
  void recover_plugins();
  [[noreturn]] void give_up(const StepResult& result, double dt);
  void report_step(const VertexField& velocity_before, StepReport& report,
                   std::span<Observer* const> observers);
  void show_frame(std::span<Observer* const> observers, void (Observer::*hook)(const Frame&));

  Profile profile_;
  Model model_;
  Schedule schedule_;
  State state_;
  std::int64_t steps_taken_ = 0, rebalance_count_ = 0, remesh_count_ = 0;
  /// Whether the meshes have adapted since observers were last told so.
  bool has_new_mesh_ = false;
  double shown_at_ = -HUGE_VAL;
  Balancer balancer_;
  Interrupt interrupt_;

  std::optional<Repair> repair_;
  std::unique_ptr<Plugins> plugins_;
  /// Whether the plugins must be made again before the next step. They can still measure the state.
  bool are_plugins_stale_ = false;
};

}  // namespace weft
