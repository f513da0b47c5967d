#pragma once

#include <optional>

#include "framework/algebra/movers.hpp"
#include "solvers/integrators/incremental_potential.hpp"

namespace weft {

/// The failure of a descent in which a `Limit` is overpowered.
inline constexpr const char* past_limit = "the cloth is pulled past its strain limit";

/// Moves vertices down a potential along checked moves, and driven ones to their targets. Every
/// function is collective.
class Descent {
 public:
  /// Changes `x` in place. `targets` matters at driven vertices only.
  Descent(IncrementalPotential& potential, VertexField& x, const VertexField& targets);
  ~Descent() { pairs_.vouch_for({}); }
  Descent(const Descent&) = delete;
  Descent& operator=(const Descent&) = delete;

  /// Lets the response repair moves where they meet tight contacts, in place of shortening them.
  void allow_repairs() { may_repair_ = true; }
  void retarget(const VertexField& targets) {
    targets_ = &targets;
    is_driving_ = true;
  }

  /// The next move. `aim` prepares it, and the caller fills in the free vertices.
  VertexField& move() { return move_; }
  /// Sets the move to what is left for driven vertices, and says whether anything is. Yielding
  /// bodies get what is left of the first move, as a guess.
  bool aim();
  /// Sets the first move to the whole way to the targets, at every vertex.
  void aim_at_all();
  /// The move must not change between this and the next `line_search`, unless this is called again.
  double longest_move();

  /// Takes as much of the move as is allowed and, unless `may_rise`, lowers the energy. Returns the
  /// share that was taken, or 0 with the reason in `failure`.
  double line_search(bool may_rise, int most_halvings = 30);
  /// Takes as much of the move as is allowed, whatever the energy does, and returns that share. The
  /// move must leave driven vertices alone.
  double take_move();
  /// Goes back to an earlier state of this descent.
  void return_to(const VertexField& x, double energy) {
    x_ = x;
    pairs_.vouch_for(x_);
    energy_ = energy;
    own_energy_.reset();
    has_moved_ = is_valued_ = false;
    is_driving_ = true;
  }
  /// Sets the potential's active set. `refresh` must follow before the next move.
  void narrow(const ActiveSet& active) {
    potential_.narrow(active);
    aimed_.narrow(active);
    tried_.narrow(active);
  }
  /// Has the potential renew what it holds fixed in an iteration. Call it before each
  /// linearization.
  void refresh() {
    potential_.refresh(x_, progress_);
    if (is_blind_) return;
    own_energy_ =
        std::exchange(is_valued_, true) ? potential_.own_value_again(x_) : potential_.own_value(x_);
  }
  /// Where the last move began, if there was one.
  std::span<const Vec3> came_from() const { return has_moved_ ? trial_ : std::span<const Vec3>(); }
  const std::string& failure() const { return failure_; }
  double energy();

  /// Returns the result of the step, which is a success unless there is a `failure`.
  StepResult result(const std::string& failure, int iterations) const {
    return {failure, iterations, 0, cuts_};
  }
  StepResult success(int iterations, double residual) const {
    return {"", iterations, 0, cuts_, "", residual};
  }

 private:
  struct Extent {
    /// The longest move of a vertex, in metres and over the spacing of the mesh there.
    double length, stride;
    /// The share of the move that the energies allow.
    double allowed;
  };

  Extent measure_move() const;
  /// Makes `move_` this share of the move that was asked for.
  void scale_move(double scale);
  /// Asks the response how much of `move_` is safe. The pairs along a long move through crumpled
  /// cloth could fill the memory, so its opening is checked first. If that is blocked, `move_` is
  /// left scaled to it.
  MoveBound bound_move(double stride);
  /// The line search on `move_` as it is scaled.
  double search_within(MoveBound bound, double allowed, bool may_rise, int most_halvings);
  /// Takes a fraction of a move that the response has made safe, unless the energy would rise. That
  /// is `share` of the move that was asked for, all of which puts driven vertices exactly on their
  /// targets. A rank whose energies do not allow the move passes `is_allowed` as false.
  bool try_move(const VertexField& move, double fraction, double share, bool may_rise,
                bool is_allowed = true);
  /// Returns the share that it could take of a move that the response has steered, or 0.
  double try_deflected(double plain_share, bool may_rise);
  /// Returns the energy of `trial_`. The same reduction brings `energy_` up to date.
  double trial_energy(bool is_allowed);

  IncrementalPotential& potential_;
  const Model& model_;
  NearPairs& pairs_;
  VertexField& x_;
  const VertexField* targets_;
  VertexField move_, trial_, deflected_, relief_;
  /// Where `move_` and `trial_` are out of date.
  Movers aimed_, tried_;
  double energy_ = HUGE_VAL;
  /// This rank's part of a newer value than `energy_`, until the next reduction.
  std::optional<Sum> own_energy_;
  /// That of the move, once `longest_move` has found it.
  std::optional<Extent> extent_;
  /// See `scale_move`. It is 1 outside a line search.
  double scale_ = 1;
  /// The share of the last move that contact allowed as it was, and that of the first that is left.
  double progress_ = 1, lag_share_ = 1;
  /// The first move, at the vertices of yielding bodies.
  std::vector<std::pair<LocalIndex, Vec3>> lags_;
  bool is_driving_ = true, may_repair_ = false, has_moved_ = false;
  /// Whether the potential was last evaluated at `x_`.
  bool is_valued_ = false;
  /// Whether the last move was taken with no look at the energy. The next `refresh` then has none.
  bool is_blind_ = false;
  std::string failure_;
  Cutbacks cuts_;
};

}  // namespace weft
