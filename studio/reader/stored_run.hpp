#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/series/vtkhdf_reader.hpp"
#include "studio/wire/shape.hpp"

namespace weft {

/// A run directory as the page sees it, with all its series as one. It has the frames that were
/// complete when it was opened. Throws `InputError`.
class StoredRun {
 public:
  explicit StoredRun(std::filesystem::path folder);

  /// The times of the frames, the fields, and where the run stands.
  Message summary() const;
  std::string shape_key(std::int64_t frame) const;
  Message shape(std::int64_t frame) const;
  std::vector<Vec3> points(std::int64_t frame) const;
  /// Returns one column of a field, or its length if `column` is negative. The values are NaN in a
  /// series that lacks it.
  std::vector<float> field(std::int64_t frame, const std::string& name, int column) const;
  /// Returns all fields at a vertex, and at a triangle of the cloth unless that is negative.
  Json values_at(std::int64_t frame, std::int64_t vertex, std::int64_t triangle) const;

  const VtkhdfReader& cloth() const { return series_.front(); }
  /// Returns the frame whose time is nearest.
  std::int64_t frame_at(double time) const;

 private:
  std::filesystem::path folder_;
  /// The cloth's comes first.
  std::vector<VtkhdfReader> series_;
};

/// Answers for a folder in which a start was refused, and which has no frames.
Message refused_start(const std::filesystem::path& folder);

}  // namespace weft
