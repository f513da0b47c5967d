#pragma once

#include "framework/interfaces/augmenter.hpp"
#include "io/series/series_writer.hpp"

namespace weft {

/// Writes the frames of a wrinkled cloth into a run directory. Every function is collective.
class DenseFrames {
 public:
  /// With a count, all frames have one mesh.
  DenseFrames(Comm comm, const Guide& guide, std::filesystem::path folder,
              std::int64_t fixed_count);

  void append(const GuideFrame& frame, const DensePart& part);

 private:
  std::vector<Vec2> stretches(const DensePart& part) const;
  void append_beside(const GuideFrame& frame, const DensePart& part);
  SeriesWriter& writer_for(const std::string& name);

  Comm comm_;
  const Guide& guide_;
  std::filesystem::path folder_;
  bool is_fixed_;
  SeriesWriter cloth_;
  /// On the first rank.
  std::map<std::string, SeriesWriter> others_;
  Mesh last_body_;
  std::int64_t count_ = 0;
};

}  // namespace weft
