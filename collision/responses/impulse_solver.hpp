#pragma once

#include <vector>

#include "framework/interfaces/response.hpp"

namespace weft {

/// Finds impulses that make pairs part at given speeds, with Coulomb friction. It sweeps all pairs
/// at once, with each vertex's mass split among its pairs (Tonge, Benevolenski and Voroshilov
/// 2012), so momentum is kept and the order of ranks does not matter.
class ImpulseSolver {
 public:
  explicit ImpulseSolver(const NearPairs& pairs) : surface_(pairs.surface()) {}

  void clear() { links_.clear(); }
  /// Every rank that owns one of the pair's vertices must add it, in the same order among its
  /// pairs. `carried` is the velocity at which a turning surface would carry the pair along.
  void add(const ContactPair& pair, const Closest& where, double parting_speed, double friction,
           const Vec3& carried = {});

  /// Collective. Changes the velocities of the model's vertices, and leaves their ghosts up to
  /// date.
  void solve(VertexField& velocities, int most_sweeps);

  /// Adds the sizes of the normal impulses so far, times a factor, at owned vertices.
  void add_pressing(double factor, std::vector<double>& sums) const;

 private:
  struct Link {
    std::array<LocalIndex, 4> vertices;
    std::array<double, 4> weights;
    Vec3 normal, carried;
    double parting_speed, friction;
    /// That its impulses meet, and those impulses.
    double mass = 0, along = 0;
    Vec3 across = {};
  };

  double inverse_mass(LocalIndex v) const {
    return surface_[v].vertex.motion >= 0 ? 0 : 1 / surface_[v].mass;
  }
  template <class T>
  void spread(std::vector<T>& values) const;
  void split_masses();

  const Surface& surface_;
  std::vector<Link> links_;
};

}  // namespace weft
