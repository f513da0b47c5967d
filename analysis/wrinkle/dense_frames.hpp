#pragma once

#include "analysis/wrinkle/appearance.hpp"
#include "analysis/wrinkle/open_stitches.hpp"
#include "io/output/output_folder.hpp"
#include "io/series/series_writer.hpp"

namespace weft {

/// Writes the frames of a wrinkled cloth into a run directory. Every function is collective.
class DenseFrames {
 public:
  /// Refuses the folder if someone else's files are in the way of the looks, or of a part's
  /// overlays and maps.
  static void reserve_in(OutputFolder& output, const Appearance& appearance, const DensePart& part);

  /// If `fixed_count` is given, that many frames will come, all with one mesh.
  DenseFrames(OutputFolder& output, const Guide& guide, const Appearance& appearance,
              const OpenStitches& stitches, std::int64_t fixed_count);

  /// `coarse` is the frame that the part was made from, with the body as its obstacles.
  void append(const SeriesFrame& coarse, const DensePart& part);

 private:
  std::vector<Vec2> stretches(const LocalTriangles& local) const;
  void append_body(const SeriesFrame& coarse);
  void append_beside(const SeriesFrame& coarse, const DensePart& part);
  SeriesWriter& writer_for(const std::string& name);

  Comm comm_;
  const Guide& guide_;
  const Appearance& appearance_;
  const OpenStitches& stitches_;
  OutputFolder& output_;
  bool is_fixed_;
  SeriesWriter cloth_;
  /// The writers of the other series, by name. Only the first rank has them.
  std::map<std::string, SeriesWriter> others_;
  Mesh last_body_;
  std::int64_t count_ = 0;
};

}  // namespace weft
