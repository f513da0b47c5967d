#include "studio/engine/engine.hpp"

#include <algorithm>
#include <chrono>

#include "framework/interfaces/object_kind.hpp"
#include "io/input_rules.hpp"
#include "io/scenes/plugin_choice.hpp"
#include "io/scenes/read_scene.hpp"
#include "io/scenes/toml_value.hpp"
#include "objects/cloth/sew_spec.hpp"
#include "objects/cloth/worn.hpp"
#include "session/edited.hpp"
#include "session/session.hpp"
#include "session/sewing.hpp"
#include "studio/engine/differences.hpp"
#include "studio/engine/hand.hpp"
#include "studio/engine/inbox.hpp"
#include "studio/engine/screen.hpp"
#include "studio/engine/wardrobe.hpp"

namespace weft {
namespace {

using Seconds = std::chrono::duration<double>;

// No screen shows states faster than this.
constexpr Seconds least_frame_gap{1.0 / 60};
constexpr double idle_wait = 60;

/// A model needs something to simulate. So that a scene of obstacles alone can be shown, it gets a
/// cloth far above them, which the page hides.
bool add_stand_in(Value& input) {
  for (const auto& [name, kind] : object_kinds()) {
    if (kind->role() != Object::Role::obstacle && !Setting(input).tables(name).empty())
      return false;
  }
  input.set("cloth", parse_value("[{ name = '(none)', grid = { size = [1, 1], vertices = [2, 2] }, "
                                 "translate = [0, 0, 1000] }]",
                                 input.origin));
  return true;
}

class Engine {
 public:
  Engine(const Comm& comm, int socket) : comm_(comm), inbox_(comm, socket), screen_(comm, socket) {}

  void run() {
    while (true) {
      const Json command =
          inbox_.next(is_playing_ ? Seconds(due_ - WallClock::now()).count() : idle_wait);
      if (command.is_object() && command.at("type") == "quit") return;
      if (command.is_object()) {
        attempt([&] { carry_out(command); });
      } else if (is_playing_) {
        attempt([&] { play_a_step(); });
      }
    }
  }

 private:
  void attempt(const std::function<void()>& work) {
    try {
      work();
    } catch (const Stopped&) {
      if (!session_) screen_.tell("cancelled");
    } catch (const Error& error) {
      fail(error.status() == ExitStatus::bad_input ? "refused" : "failed", error.what());
    } catch (const Json::exception& error) {
      fail("refused", reason_of(error) + "; reload the page");
    }
  }

  void fail(const char* phase, const std::string& message, const Mesh& evidence = {}) {
    is_playing_ = false;
    hand_.let_go();
    show();
    screen_.status["error"] = message;
    screen_.tell(phase, evidence);
    screen_.status.erase("error");
  }

  void carry_out(const Json& command) {
    const std::string type = command.at("type");
    if (type == "load") return load(command);
    if (type == "move") return hand_.move_to(to_vector(command.at("to")));
    if (type == "let-go") return hand_.let_go();
    if (type == "show") {
      screen_.field = command.at("field");
      return show();
    }
    if (type == "pause") return pause();
    if (!scene_) return;
    if (type == "sew") {
      wardrobe_.clear();
      return sew(*scene_);
    }
    if (!session_) has_patterns(*scene_) ? sew(*scene_) : start(*scene_);
    if (!session_) return;
    if (type == "seek") return seek(command.at("time"));
    if (type == "grab") hand_.grab(session_->simulation(), command.at("vertex"));
    if (type == "step") {
      session_->step();
      return pause();
    }
    if (type == "grab" || type == "play") {
      if (is_geometric() && is_at_end()) seek(0);
      is_playing_ = true;
      due_ = WallClock::now();
      screen_.tell("playing");
    }
  }

  static Vec3 to_vector(const Json& json) {
    Value value = to_value(json, "the page");
    return Setting(value).vector();
  }

  Scene read(const Json& command) {
    Scene scene;
    const std::string path = command.at("path");
    substitute_inputs(files_of(command));
    collectively(comm_, [&] {
      Value input = parse_toml(read_toml_text(path), path);
      screen_.status["isEmpty"] = add_stand_in(input);
      scene = make_scene(std::move(input), path);
      require_a_frame(scene);
    });
    hand_.join(scene);
    screen_.status.update(
        {{"resolved", to_json(scene.resolved)},
         {"isGeometric", integrator_offers(scene.resolved, Integrator::is_geometric)},
         {"takesForces", !integrator_offers(scene.resolved, Integrator::has_own_contact)}});
    return scene;
  }

  /// `how` is "follow", to keep the state if the edit allows that; "alter", to sew again from the
  /// garments as they hang; "reset"; or "open", which also forgets the garments.
  void load(const Json& command) {
    const std::string how = command.at("how");
    screen_.status.update({{"revision", command.at("revision")}, {"notes", Json::array()}});
    screen_.tell("loading");
    if (how == "open") {
      wardrobe_.clear();
      scene_.reset();
    }
    if (how != "follow") stop();
    const std::optional<Scene> before = std::exchange(scene_, std::nullopt);
    try {
      scene_ = read(command);
    } catch (const Error&) {
      // A slip in a form must not cost the state that has been reached.
      if (session_) scene_ = before;
      throw;
    }
    if (session_ && session_->simulation().steps_taken() > 0 && !is_geometric() && follow(*before))
      return;
    stop();
    if (Scene draped = *scene_; how == "alter" && wardrobe_.drape(draped)) return sew(draped);
    const std::optional<Scene> dressed = wardrobe_.dress(*scene_);
    start(dressed.value_or(*scene_));
    if (session_ && is_geometric()) seek(command.value("time", 0.0));
  }

  /// Says whether the simulation can go on under the new scene.
  bool follow(const Scene& before) {
    const Remedy remedy = remedy_for(before, *scene_);
    if (remedy == Remedy::restart) return false;
    try {
      if (remedy == Remedy::hand_over) hand_over();
      for (const Json& command :
           remedy == Remedy::commands ? commands_for(before, *scene_) : std::vector<Json>())
        session_->apply(to_value(command, scene_->file));
    } catch (const Refusal& refusal) {
      screen_.note(std::string("The scene has started again, since ") + refusal.what() + ".");
      return false;
    } catch (const Error&) {
      stop();
      throw;
    }
    screen_.show_new(session_->model(), session_->simulation().state(), *scene_);
    screen_.tell(is_playing_ ? "playing" : "paused");
    return true;
  }

  void hand_over() {
    Simulation& old = session_->simulation();
    const auto next =
        std::make_shared<Simulation>(comm_, wardrobe_.dress(*scene_).value_or(*scene_));
    const SortedState state = sort_state(old.model(), old.state());
    if (!fits(next->model(), state)) throw Refusal("one of its meshes has changed");
    next->restore(state, old.steps_taken());
    session_.emplace(next);
  }

  void stop() {
    is_playing_ = false;
    hand_.let_go();
    session_.reset();
  }

  /// Shows a scene at time 0. If it is sewn and its start is clean, it can then be played.
  void start(const Scene& scene) {
    const auto simulation = std::make_shared<Simulation>(comm_, scene);
    const bool is_open = has_patterns(scene);
    const std::optional<BadStart> bad = is_open ? std::nullopt : simulation->check_start();
    screen_.status["isOpen"] = is_open;
    screen_.show_new(simulation->model(), simulation->state(), *scene_);
    if (bad) return fail("refused", bad->message, bad->evidence);
    for (const std::string& remark : simulation->integrator().remarks()) screen_.note(remark);
    shown_remeshes_ = 0;
    if (!is_open) session_.emplace(simulation);
    screen_.tell("ready");
  }

  void sew(const Scene& scene) {
    stop();
    const auto say = [this](const std::string& sentence) { screen_.note(sentence); };
    screen_.status.update({{"share", 0}, {"isOpen", true}, {"notes", Json::array()}});
    screen_.tell("sewing");
    Sewing sewing(comm_, scene, say);
    double first_gap = 0;
    StageShow closing(screen_, *scene_, "sewing", [&](const Frame& frame) {
      const std::vector<double> lengths = stitch_lengths(frame.model, frame.state.x);
      const double gap = lengths.empty() ? 0 : std::ranges::max(lengths);
      first_gap = std::max(first_gap, gap);
      return first_gap > 0 ? 1 - gap / first_gap : 1;
    });
    StageShow settling(screen_, *scene_, "fitting", [&](const Frame& frame) {
      return frame.state.time / std::max(sew_spec(scene).fit, 1e-9);
    });
    Scene sewn = sewing.seam(std::array<Observer*, 1>{&closing});
    wardrobe_.keep(*scene_, fit(comm_, std::move(sewn), say, std::array<Observer*, 1>{&settling}));
    start(*wardrobe_.dress(*scene_));
  }

  bool is_geometric() const {
    return integrator_offers(session_->model().scene.resolved, Integrator::is_geometric);
  }
  bool is_at_end() {
    return session_->simulation().steps_taken() == Schedule(scene_->time).step_count();
  }

  /// A geometric integrator needs no earlier state, so one step reaches any time.
  void seek(double time) {
    if (!is_geometric()) return;
    Simulation& simulation = session_->simulation();
    const Schedule& schedule = simulation.schedule();
    const std::int64_t steps = std::llround(
        std::clamp(time / schedule.step(), 0.0, static_cast<double>(schedule.step_count())));
    if (steps == 0 && simulation.steps_taken() > 0) {
      stop();
      return start(*scene_);
    }
    if (steps > 0) {
      SortedState state = sort_state(simulation.model(), simulation.state());
      state.time = schedule.time(steps - 1);
      simulation.restore(state, steps - 1);
      session_->step();
    }
    pause();
  }

  void play_a_step() {
    session_->step();
    const WallClock::time_point now = WallClock::now();
    // The cloth goes no faster than it would in the world, and does not hurry to catch up.
    due_ = std::max(now, due_ + std::chrono::duration_cast<WallClock::duration>(
                                    Seconds(session_->simulation().schedule().step())));
    if ((is_at_end() && !hand_.holds()) || session_->simulation().has_settled()) return pause();
    if (comm_.any(comm_.is_root() && now - shown_at_ > least_frame_gap)) show();
  }

  void pause() {
    is_playing_ = false;
    hand_.let_go();
    show();
    if (session_) screen_.tell(session_->simulation().steps_taken() > 0 ? "paused" : "ready");
  }

  void show() {
    shown_at_ = WallClock::now();
    if (!session_) return;
    const Simulation& simulation = session_->simulation();
    if (std::exchange(shown_remeshes_, simulation.remesh_count()) != simulation.remesh_count())
      return screen_.show_new(simulation.model(), simulation.state(), *scene_);
    screen_.show(simulation.model(), simulation.state());
  }

  Comm comm_;
  Inbox inbox_;
  Screen screen_;
  Hand hand_;
  Wardrobe wardrobe_;
  /// The scene as the page last gave it, with its patterns open.
  std::optional<Scene> scene_;
  /// There is one while the scene can be played.
  std::optional<Session> session_;
  bool is_playing_ = false;
  /// How often the mesh that the page has had adapted.
  std::int64_t shown_remeshes_ = 0;
  WallClock::time_point due_, shown_at_;
};

}  // namespace

void run_engine(const Comm& comm, int socket) { Engine(comm, socket).run(); }

}  // namespace weft
