#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "framework/driver/schedule.hpp"
#include "framework/driver/start_check.hpp"
#include "framework/interfaces/integrator.hpp"
#include "framework/interfaces/observer.hpp"

namespace weft {

/// The timestep driver: a model, its state, and the scene's plugins. Every function but the
/// accessors is collective.
class Simulation {
 public:
  Simulation(const Comm& comm, Scene scene);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  /// What is wrong with the present positions as a start, if the response minds.
  std::optional<BadStart> check_start();
  /// Shows the start to the observers, and then runs to the last frame.
  void run(std::span<Observer* const> observers = {});
  /// Takes the schedule's next step. One that fails is retried as two halves; if that does not
  /// help, this throws `CollectiveError` and says what is in the way.
  void step(std::span<Observer* const> observers = {});

  /// Goes on from the state that a simulation of the same model had after some steps.
  void restore(const State& state, std::int64_t steps) {
    state_ = state;
    steps_taken_ = steps;
  }

  /// All forces on owned vertices but gravity and drag, in newtons.
  VertexField internal_forces();

  const Model& model() const { return model_; }
  const Schedule& schedule() const { return schedule_; }
  Dynamics dynamics();
  State& state() { return state_; }
  NearPairs& pairs() { return *pairs_; }
  Response& response() { return *response_; }
  Profile& profile() { return profile_; }
  const Profile& profile() const { return profile_; }
  std::int64_t steps_taken() const { return steps_taken_; }
  const NearPairs& pairs() const { return *pairs_; }

 private:
  void advance_to(double end, int halvings, StepReport& report,
                  std::span<Observer* const> observers);

  void show_frame(std::span<Observer* const> observers);
  [[noreturn]] void give_up(const std::string& failure, double dt);

  Profile profile_;
  Model model_;
  Schedule schedule_;
  State state_;
  std::int64_t steps_taken_ = 0;
  std::vector<std::unique_ptr<Energy>> energies_;
  std::unique_ptr<Linearization> linearization_;
  std::unique_ptr<Detector> detector_;
  std::unique_ptr<Ccd> ccd_;
  std::unique_ptr<NearPairs> pairs_;
  std::unique_ptr<Response> response_;
  std::unique_ptr<Integrator> integrator_;
};

}  // namespace weft
