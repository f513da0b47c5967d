#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "framework/geometry/mesh.hpp"
#include "io/series/guides.hpp"
#include "io/series/look.hpp"

namespace weft {

struct SeriesFrame {
  double time = 0;
  Mesh cloth;
  /// All obstacles as one mesh, which is empty if there are none.
  Mesh obstacles;
  /// Both principal stretches of each cloth triangle, if the series stores them.
  std::vector<double> stretch;
  /// The object of each cloth vertex and the pressure on it, if the series stores them.
  std::vector<double> object, pressure = {};
  /// The rest position of each cloth vertex, if the series stores it.
  std::vector<Vec3> rest = {};

  /// Each cloth vertex's distance from the body and its layer in a hybrid run, if they are stored.
  std::vector<double> ease = {}, layer = {};
  /// A garment's rest shape, with three vertices of its own to each triangle. It has no `rest` that
  /// fits across its seams, and so has its first frame for that.
  std::shared_ptr<const Mesh> panels = {};
  /// The looks of the objects, and then of the panels. They are empty if the scene gave none.
  std::vector<Look> looks = {};
  /// Which of them each cloth triangle has, and the object of each obstacle vertex.
  std::vector<double> look = {}, obstacle_object = {};

  /// Where each obstacle vertex is at rest, if there are looks.
  std::vector<Vec3> obstacle_rest = {};
  /// The guides now, and in the series' first frame if there are any.
  Guides hair = {};
  std::shared_ptr<const Guides> first_hair = {};
  /// The preview of a geometric method.
  Lines threads = {};
  /// 1 at each cloth vertex that is part of a lasting stitch. It is empty if there are none.
  std::vector<double> stitched = {};

  /// Returns `object` as whole numbers.
  std::vector<std::int32_t> objects() const;
};

/// Frames on disk, read one at a time by one process. Throws `InputError`.
class Series {
 public:
  virtual ~Series() = default;
  virtual std::int64_t frame_count() const = 0;
  virtual double time(std::int64_t number) const = 0;
  virtual SeriesFrame frame(std::int64_t number) const = 0;
};

struct SeriesOptions {
  /// The frame rate to assume for frames without times, in Hz.
  double frame_rate = 25;
  /// Mesh files. The first that has as many vertices as a series is its rest shape, in place of any
  /// that it stores, and gives its triangles if it has none.
  std::vector<std::string> rests = {};
};

/// A run directory, a folder of OBJ or PLY frames in natural order, an npz or PC2 file, or a single
/// mesh. There is at least one frame.
std::unique_ptr<Series> open_series(const std::filesystem::path& path,
                                    const SeriesOptions& options);
inline std::unique_ptr<Series> open_series(const std::filesystem::path& path,
                                           double frame_rate = 25) {
  return open_series(path, SeriesOptions{frame_rate});
}

/// For a file of points alone: one of the rest meshes, or else an OBJ or PLY file of the same name.
Mesh mesh_for_points(const std::filesystem::path& path, std::size_t count,
                     const SeriesOptions& options);

std::vector<double> times_of(const Series& series);

inline bool is_same_mesh(const Mesh& a, const Mesh& b) {
  return a.points.size() == b.points.size() && a.triangles == b.triangles;
}
/// The first frame whose cloth, or other mesh, has other vertices or triangles than frame 0.
std::optional<std::int64_t> first_change_of_mesh(const Series& series,
                                                 Mesh SeriesFrame::* mesh = &SeriesFrame::cloth);

}  // namespace weft
