#pragma once

#include "solvers/wrinkles/curves/tracer.hpp"

namespace weft {

/// The wrinkle curves of a cloth, which keep their identities from frame to frame.
class CurveSet {
 public:
  /// A curve moves sideways at `speed` at most, in m/s, and takes `fade` seconds to come or go.
  CurveSet(const Charts& charts, const Tracer& tracer, double speed, double fade)
      : charts_(charts),
        tracer_(tracer),
        speed_(speed),
        fade_(fade),
        index_(charts),
        last_index_(charts) {}

  /// Moves the curves towards the tracer's present field. An infinite `dt` completes all fading.
  void advance(double dt);
  /// Returns the curves, the oldest first.
  const std::vector<WrinkleCurve>& curves() const { return curves_; }

 private:
  void slide(WrinkleCurve& curve, double most) const;
  void add_new_curves();
  double owned_width(const WrinkleCurve& curve, std::size_t k) const;
  void age(WrinkleCurve& curve, double least_share) const;

  const Charts& charts_;
  const Tracer& tracer_;
  double speed_, fade_;
  std::vector<WrinkleCurve> curves_;
  std::int64_t next_id_ = 0;
  SampleIndex index_, last_index_;
};

}  // namespace weft
