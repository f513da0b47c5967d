#pragma once

#include <functional>
#include <memory>
#include <span>

#include "framework/contact/broad_phase.hpp"

namespace weft {

/// A plugin for the broad phase of collision detection: it finds the elements whose bounding boxes
/// overlap. It works on one rank and must not communicate, since every element of another rank that
/// matters is already in `ElementGroups::foreign`. It must override `find`, whose contract is in
/// contact/broad_phase.hpp.
class Detector : public BroadPhase {
 public:
  static constexpr const char* kind = "detector";

  /// A detector that culls pairs by a rule that can be wrong returns a second detector here, which
  /// misses nothing. weft uses that one to count the first one's misses, and to make up for them if
  /// the response needs every pair. An exact detector returns null.
  virtual std::unique_ptr<Detector> backup() const { return nullptr; }
  /// If this is false, the backup searches only for a response that needs every pair.
  virtual bool counts_misses() const { return true; }
};

}  // namespace weft
