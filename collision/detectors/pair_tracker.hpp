#pragma once

#include <functional>
#include <optional>

#include "collision/detectors/curved_cloth.hpp"
#include "framework/interfaces/detector.hpp"

namespace weft {

/// Follows a cloth's overlapping triangles between traversals (Volino, Courchesne and
/// Magnenat-Thalmann 1995). A triangle keeps one partner in each stretch of cloth that it is near.
/// That walks to the closest neighbour, and the other partners are found in rings around it.
class PairTracker {
 public:
  using Visit = std::function<void(std::int32_t, std::int32_t)>;

  /// Notes where the cloth is at a traversal, and drops the tracks.
  void watch(const ClothShape& shape);
  /// Starts from all pairs of that traversal, each with the lower triangle first.
  void start(const CurvedCloth& cloth, std::vector<ElementPair> pairs);
  bool has_tracks() const { return has_tracks_; }
  /// Returns a bound on how far any pair has closed since `watch`, if that was called: twice the
  /// largest displacement relative to the mean one.
  std::optional<double> closing(const ClothShape& shape) const;
  /// Visits once each pair that it can reach, with the lower triangle first.
  void follow(const CurvedCloth& cloth, const Visit& visit);

 private:
  /// Marks the stretch of partners around a track, and visits those that were not marked.
  void spread(const CurvedCloth& cloth, ElementPair track, const Visit& visit);

  /// In order of their first triangle.
  std::vector<ElementPair> tracks_;
  bool has_tracks_ = false;
  std::vector<Vec3> starts_, ends_;
  /// The last triangle that each was tried against.
  std::vector<std::int32_t> tried_for_, waiting_;
};

}  // namespace weft
