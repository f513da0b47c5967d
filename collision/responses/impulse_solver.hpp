#pragma once

#include "framework/interfaces/response.hpp"

namespace weft {

/// Finds impulses that make pairs part at given speeds, with Coulomb friction. It sweeps all pairs
/// at once, with each vertex's mass split among its pairs (Tonge, Benevolenski and Voroshilov
/// 2012), so momentum is kept and the order of ranks does not matter. The sweeps come in rounds of
/// growing length. Each leaves out the pairs that are well clear, so that the others get more mass.
class ImpulseSolver {
 public:
  struct Link {
    std::array<LocalIndex, 4> vertices;
    std::array<double, 4> weights;
    Vec3 normal;
    double parting_speed = 0, friction = 0;
    /// The velocity at which a turning surface would carry the pair along.
    Vec3 carried = {};
    /// The normal and the tangential impulse. The values given are a first guess.
    double along = 0;
    Vec3 across = {};
    /// Past the impulse `yield`, the pair closes by 1 m/s for each `stickiness` more, up to
    /// `most_creep`.
    double yield = HUGE_VAL, stickiness = 0, most_creep = 0;
  };

  explicit ImpulseSolver(const NearPairs& pairs) : surface_(pairs.surface()) {}

  void clear() {
    links_.clear();
    guessed_count_ = 0;
  }
  /// Every rank that owns one of the pair's vertices must add it, in the same order among its
  /// pairs.
  void add(const Link& link) { links_.push_back(link); }
  /// Adds a link along the line between a pair's closest points, unless they coincide.
  void add(const ContactPair& pair, const Closest& where, double parting_speed, double friction,
           const Vec3& carried = {});
  std::span<const Link> links() const { return links_; }

  /// Collective. Changes the velocities of the model's vertices, and leaves their ghosts up to
  /// date. It ends once a sweep changes no pair's velocity by more than the tolerance.
  void solve(VertexField& velocities, int most_sweeps, double tolerance);
  /// Returns the sweeps of all solves since the last call.
  Sweeps take_sweeps();

  /// Adds the sizes of the normal impulses so far, times a factor, at owned vertices.
  void add_pressing(double factor, std::vector<double>& sums) const;
  /// Adds the impulses so far, times a factor, as forces.
  void add_obstacle_forces(double factor, ObstacleForces& sums) const;

 private:
  /// A link in the present round.
  struct Row {
    Link* link;
    /// Its effective mass, and the change of each owned vertex's velocity by a unit of its impulse.
    double mass = 0;
    std::array<double, 4> gains = {};
    /// Its impulses before the last sweep.
    double along = 0;
    Vec3 across = {};
  };

  double inverse_mass(LocalIndex v) const {
    return surface_[v].vertex.motion >= 0 ? 0 : 1 / surface_[v].mass;
  }
  void apply_guesses(VertexField& velocities);
  /// Collective. Returns how fast any link that has no impulse closes, at most.
  double fastest_idle_link(const VertexField& velocities) const;
  /// Collective. Lists the links that have an impulse, or part by less than `margin` faster than
  /// they must.
  void choose_rows(const VertexField& velocities, double margin);
  /// Collective. Returns the most that this rank has changed a pair's velocity.
  double sweep(VertexField& velocities, double onward);

  const Surface& surface_;
  std::vector<Link> links_;
  /// The first guesses of this many links have been applied.
  std::size_t guessed_count_ = 0;
  std::vector<Row> rows_;
  /// The velocities before the last sweep, and those that the present one goes by.
  VertexField earlier_, seen_;
  Sweeps sweeps_;
};

}  // namespace weft
