#pragma once

#include "solvers/wrinkles/curves/curve.hpp"
#include "solvers/wrinkles/curves/fold_law.hpp"
#include "solvers/wrinkles/curves/sample_index.hpp"

namespace weft {

/// Traces curves across the compression, in the rest shape.
class Tracer {
 public:
  Tracer(const Charts& charts, const StretchField& field, const FoldLaw& law)
      : charts_(charts), field_(field), law_(law) {}

  Demand demand_at(const Place& place) const { return law_.demand(field_.at(place)); }
  double spacing_at(const Place& place) const;
  double step() const { return law_.min_radius / 2; }

  /// Traces a curve anew from its start, clear of those in the index, to which it is then added. It
  /// keeps within `most_shift` of where it was, and takes life and width from there. The old
  /// samples that it does not pass are kept, to fade.
  void trace(WrinkleCurve& curve, SampleIndex& index, double most_shift) const;

 private:
  class Predecessor;
  struct Half {
    std::vector<CurveSample> samples;
    bool reaches_border = false;
  };

  enum class Stride { taken, at_border, refused };
  Stride stride(Place& place, Planar& heading, double length) const;
  double pulled_length(const Place& place) const;
  Half trace_half(const WrinkleCurve& curve, Planar heading, double sign, Predecessor& old,
                  SampleIndex& index) const;

  const Charts& charts_;
  const StretchField& field_;
  const FoldLaw& law_;
};

}  // namespace weft
