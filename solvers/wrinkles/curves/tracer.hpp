#pragma once

#include <algorithm>

#include "solvers/wrinkles/curves/curve.hpp"
#include "solvers/wrinkles/curves/fold_law.hpp"
#include "solvers/wrinkles/curves/sample_index.hpp"

namespace weft {

/// Traces curves across the compression, in the rest shape.
class Tracer {
 public:
  /// There is a law for each of the guide's triangles. All get the same `blend`.
  Tracer(const Charts& charts, const StretchField& field, std::vector<FoldLaw> laws)
      : charts_(charts),
        field_(field),
        laws_(std::move(laws)),
        least_radius_(std::ranges::min(laws_, {}, &FoldLaw::min_radius).min_radius) {
    for (FoldLaw& law : laws_) law.blend = blend();
  }

  const FoldLaw& law_at(const Place& place) const { return laws_[place.triangle]; }
  double least_radius() const { return least_radius_; }
  /// How far the kernel of the folds reaches past their radius.
  double blend() const { return least_radius_ / 4; }
  Demand demand_at(const Place& place) const { return law_at(place).demand(field_.at(place)); }
  /// The last change of strain at a place, over the compression there.
  double relative_change_at(const Place& place) const {
    return field_.change_at(place) / std::max(demand_at(place).amount, law_at(place).threshold);
  }
  double spacing_at(const Place& place) const;
  double step() const { return least_radius_ / 2; }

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
  std::vector<FoldLaw> laws_;
  double least_radius_;
};

}  // namespace weft
