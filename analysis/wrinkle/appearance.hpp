#pragma once

#include "analysis/wrinkle/point_owners.hpp"
#include "io/series/series.hpp"

namespace weft {

/// The texture coordinates and the looks of a coarse animation, which its wrinkled frames keep.
class Appearance {
 public:
  /// The values of some dense triangles. A list is empty if the coarse cloth has no such values.
  struct OfTriangles {
    std::vector<std::array<Vec2, 3>> uv;
    std::vector<std::int32_t> look;
  };

  /// `first` is the frame that the guide was made from. The guide must outlive this object.
  Appearance(const Comm& comm, const Guide& guide, const SeriesFrame& first);

  bool has_uv() const { return !coarse_.uv.empty(); }
  bool has_looks() const { return !coarse_.look.empty(); }
  /// The files that a run with these looks has, by name, with their content. Only the first rank
  /// has them.
  const std::map<std::string, std::string>& files() const { return files_; }

  OfTriangles of(const LocalTriangles& local) const;

 private:
  const Guide& guide_;
  /// With the corners in the guide's order.
  OfTriangles coarse_;
  std::map<std::string, std::string> files_;
};

}  // namespace weft
