#include "io/series/npz.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <optional>

#include "framework/core/error.hpp"
#include "framework/core/text.hpp"
#include "io/meshes/read_mesh.hpp"
#include "io/series/npy.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

const Names point_names{"points", "vertices", "positions", "verts"},
    triangle_names{"triangles", "faces"};

std::string suffix_of(std::int64_t frame) { return fmt::format("_{:04}", frame); }

std::vector<Vec3> vectors_of(NpyArray& array, std::int64_t first, std::int64_t count) {
  const std::vector<double> values = array.read(3 * first, 3 * count);
  std::vector<Vec3> vectors(count);
  for (std::int64_t k = 0; k < count; ++k) {
    vectors[k] = {values[3 * k], values[3 * k + 1], values[3 * k + 2]};
    if (!is_finite(vectors[k]))
      array.fail(fmt::format("row {} is not finite; correct it", first + k));
  }
  return vectors;
}

std::vector<Vec3> rows_of(NpyArray& array) {
  if (array.shape().size() != 2 || array.shape()[1] != 3)
    array.fail(
        fmt::format("its shape is ({}); give one of (rows, 3)", fmt::join(array.shape(), ", ")));
  return vectors_of(array, 0, array.shape()[0]);
}

/// Either one array of all frames, or arrays with a frame's number after their names.
class NpzSeries final : public Series {
 public:
  NpzSeries(fs::path path, const SeriesOptions& options)
      : path_(std::move(path)), options_(options), file_(path_) {
    stacked_ = file_.find(point_names, "");
    if (stacked_) {
      const std::vector<std::int64_t>& shape = stacked_->shape();
      if (shape.size() < 2 || shape.size() > 3 || shape.back() != 3 || shape[shape.size() - 2] == 0)
        stacked_->fail(fmt::format("its shape is ({}); give one of (frames, vertices, 3)",
                                   fmt::join(shape, ", ")));
      count_ = shape.size() == 3 ? shape[0] : 1;
    } else {
      while (file_.find(point_names, suffix_of(count_))) ++count_;
      if (count_ == 0)
        throw InputError(path_.string() +
                         ": there is no array 'points'; add one of shape (frames, vertices, 3)");
    }
    if (std::optional<NpyArray> times = file_.find({"times"}, "")) {
      times_ = times->read_all();
      if (std::ssize(times_) != count_ ||
          !std::ranges::all_of(times_, [](double t) { return std::isfinite(t); }) ||
          std::ranges::adjacent_find(times_, std::greater_equal{}) != times_.end())
        times->fail(fmt::format("give {} rising times, one for each frame", count_));
    }
  }

  std::int64_t frame_count() const override { return count_; }
  double time(std::int64_t number) const override {
    return times_.empty() ? static_cast<double>(number) / options_.frame_rate : times_[number];
  }

  SeriesFrame frame(std::int64_t number) const override {
    const std::string suffix = stacked_ ? "" : suffix_of(number);
    SeriesFrame frame;
    frame.time = time(number);
    if (stacked_) {
      const std::int64_t count = stacked_->shape()[stacked_->shape().size() - 2];
      frame.cloth.points = vectors_of(*stacked_, number * count, count);
    } else if (std::optional<NpyArray> points = file_.find(point_names, suffix)) {
      frame.cloth.points = rows_of(*points);
    }
    read_triangles(suffix, frame.cloth);
    const auto require_count = [&](const NpyArray& array, std::size_t count) {
      if (count != frame.cloth.points.size())
        array.fail(fmt::format("it has {} rows; give one for each of the {} vertices", count,
                               frame.cloth.points.size()));
    };
    if (std::optional<NpyArray> rest = file_.find({"rest"}, suffix))
      require_count(*rest, (frame.rest = rows_of(*rest)).size());
    if (std::optional<NpyArray> object = file_.find({"object"}, suffix))
      require_count(*object, (frame.object = object->read_all()).size());
    return frame;
  }

 private:
  void read_triangles(const std::string& suffix, Mesh& mesh) const {
    std::optional<NpyArray> triangles = file_.find(triangle_names, suffix);
    if (!triangles) triangles = file_.find(triangle_names, "");
    if (!triangles) {
      mesh.triangles = mesh_for_points(path_, mesh.points.size(), options_).triangles;
      return;
    }
    for (const Vec3& row : rows_of(*triangles)) {
      auto& corners = mesh.triangles.emplace_back();
      for (int k = 0; k < 3; ++k) {
        if (row[k] < 0 || row[k] >= static_cast<double>(mesh.points.size()) ||
            row[k] != std::floor(row[k]))
          triangles->fail(fmt::format("row {} names vertex {:g}; number the {} vertices from 0",
                                      mesh.triangles.size() - 1, row[k], mesh.points.size()));
        corners[k] = static_cast<VertexId>(row[k]);
      }
    }
    if (mesh.triangles.empty()) triangles->fail("it is empty; give the mesh's triangles");
  }

  fs::path path_;
  SeriesOptions options_;
  NpzFile file_;
  mutable std::optional<NpyArray> stacked_;
  std::int64_t count_ = 0;
  std::vector<double> times_;
};

template <class Row>
void write_rows(NpzWriter& file, const std::string& name, const std::vector<Row>& rows) {
  if (rows.empty()) return;
  file.begin_array(name, !std::is_same_v<Row, Vec3>, {rows.size(), 3});
  file.write(rows);
}

void write_frames_of(NpzWriter& file, const std::string& name, std::size_t count,
                     const std::function<std::vector<Vec3>(std::size_t)>& rows_of_frame) {
  for (std::size_t k = 0; k < count; ++k) {
    const std::vector<Vec3> rows = rows_of_frame(k);
    if (k == 0) file.begin_array(name, false, {count, rows.size(), 3});
    file.write(rows);
  }
}

void write_body(NpzWriter& file, const Series& series, const BodyPoses& poses) {
  const auto count = static_cast<std::size_t>(series.frame_count());
  const Mesh first = series.frame(0).obstacles;
  if (first.points.empty()) return;
  write_rows(file, "body_triangles", first.triangles);
  write_frames_of(file, "body_points", count, [&](std::size_t k) {
    return series.frame(static_cast<std::int64_t>(k)).obstacles.points;
  });
  if (poses.parents.empty()) return;
  file.begin_array("body_parents", true, {poses.parents.size()});
  file.write(poses.parents);
  write_frames_of(file, "body_joints", count, [&](std::size_t k) { return poses.joints[k]; });
  write_frames_of(file, "body_pose", count, [&](std::size_t k) { return poses.turns[k]; });
}

void write_mesh(NpzWriter& file, const SeriesFrame& frame, const std::string& suffix) {
  write_rows(file, "triangles" + suffix, frame.cloth.triangles);
  write_rows(file, "rest" + suffix, frame.rest);
  const auto write_corners = [&](const std::string& name, const auto& rows, std::size_t width) {
    file.begin_array(name + suffix, false, {frame.cloth.triangles.size(), 3, width});
    file.write(rows);
  };
  if (frame.panels && frame.panels->points.size() == 3 * frame.cloth.triangles.size())
    write_corners("rest_corners", frame.panels->points, 3);
  if (!frame.cloth.uv.empty()) write_corners("uv", frame.cloth.uv, 2);
  if (frame.object.empty()) return;
  const std::vector<std::int32_t> objects = frame.objects();
  file.begin_array("object" + suffix, true, {objects.size()});
  file.write(std::vector<std::int64_t>(objects.begin(), objects.end()));
}

}  // namespace

std::unique_ptr<Series> open_npz(const fs::path& path, const SeriesOptions& options) {
  return std::make_unique<NpzSeries>(path, options);
}

void write_npz(const fs::path& path, const Series& series, const CoarseMap& map,
               const BodyPoses& poses) {
  NpzWriter file(path);
  const std::vector<double> times = times_of(series);
  file.begin_array("times", false, {times.size()});
  file.write(times);
  write_rows(file, "coarse_vertices", map.vertices);
  write_rows(file, "coarse_weights", map.weights);
  const bool is_stacked = !first_change_of_mesh(series);
  for (std::int64_t k = 0; k < std::ssize(times); ++k) {
    const SeriesFrame frame = series.frame(k);
    if (!is_stacked) {
      write_mesh(file, frame, suffix_of(k));
      file.begin_array("points" + suffix_of(k), false, {frame.cloth.points.size(), 3});
    } else if (k == 0) {
      write_mesh(file, frame, "");
      file.begin_array("points", false, {times.size(), frame.cloth.points.size(), 3});
    }
    file.write(frame.cloth.points);
  }
  write_body(file, series, poses);
  file.finish();
}

}  // namespace weft
