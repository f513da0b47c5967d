#pragma once

#include <functional>
#include <memory>
#include <span>

#include "framework/contact/element.hpp"

namespace weft {

/// An element of this rank's own group, and one of some group.
struct ElementPair {
  std::int32_t own, other;
};

/// Takes pairs in batches, so that they need never be stored all at once. It may throw to end
/// the search early, and the detector must let that exception pass.
using PairSink = std::function<void(const ElementGroup& other, std::span<const ElementPair>)>;

/// Finds elements that may touch. It needs no communication: the collision halo has brought in
/// every foreign element that matters.
class Detector {
 public:
  static constexpr const char* kind = "detector";
  virtual ~Detector() = default;

  /// Reports, once and in any order, each pair of different elements whose boxes overlap: own
  /// against own, obstacles and foreign. It may report more, and may leave out a pair if neither is
  /// fresh.
  virtual void find(const ElementGroups& groups, const PairSink& sink) = 0;

  /// One that leaves out more, because it holds that they cannot touch, gives a detector that does
  /// not. That counts its misses, and makes up for them if the response needs every pair.
  virtual std::unique_ptr<Detector> backup() const { return nullptr; }

  /// How often it has looked at a node of a tree or a cell, or at a pair of them.
  std::int64_t node_visits = 0;
};

}  // namespace weft
