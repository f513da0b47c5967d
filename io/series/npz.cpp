#include "io/series/npz.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <optional>

#include "framework/core/error.hpp"
#include "io/series/npy.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;
using Sizes = std::vector<std::int64_t>;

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

[[noreturn]] void refuse_shape(const NpyArray& array, const std::string& wanted) {
  array.fail(
      fmt::format("its shape is ({}); give one of ({})", fmt::join(array.shape(), ", "), wanted));
}

std::vector<Vec3> rows_of(NpyArray& array) {
  if (array.shape().size() != 2 || array.shape()[1] != 3) refuse_shape(array, "rows, 3");
  return vectors_of(array, 0, array.shape()[0]);
}

std::vector<std::array<VertexId, 3>> triangles_of(NpyArray& array, std::size_t vertex_count) {
  std::vector<std::array<VertexId, 3>> triangles;
  for (const Vec3& row : rows_of(array)) {
    auto& corners = triangles.emplace_back();
    for (int k = 0; k < 3; ++k) {
      if (row[k] < 0 || row[k] >= static_cast<double>(vertex_count) || row[k] != std::floor(row[k]))
        array.fail(fmt::format("row {} names vertex {:g}; number the {} vertices from 0",
                               triangles.size() - 1, row[k], vertex_count));
      corners[k] = static_cast<VertexId>(row[k]);
    }
  }
  if (triangles.empty()) array.fail("it is empty; give the mesh's triangles");
  return triangles;
}

std::vector<double> object_numbers_of(NpyArray& array) {
  std::vector<double> numbers = array.read_all();
  for (const double number : numbers) {
    if (!(number >= 0 && number < 1e9) || number != std::floor(number))
      array.fail(fmt::format("it holds {:g}; number the objects from 0", number));
  }
  return numbers;
}

/// The points of a mesh through the frames: either one array of them all, or arrays with a frame's
/// number after their names.
class PointFrames {
 public:
  /// The file must outlive this object.
  PointFrames(const NpzFile& file, Names names)
      : file_(file), names_(std::move(names)), stacked_(file.find(names_)) {
    if (!stacked_) {
      while (file.find(names_, npz_suffix(count_))) ++count_;
      return;
    }
    const Sizes& shape = stacked_->shape();
    if (shape.size() < 2 || shape.size() > 3 || shape.back() != 3 || shape[shape.size() - 2] == 0)
      refuse_shape(*stacked_, "frames, vertices, 3");
    count_ = shape.size() == 3 ? shape[0] : 1;
  }

  bool is_missing() const { return !stacked_ && count_ == 0; }
  std::int64_t count() const { return count_; }

  std::vector<Vec3> at(std::int64_t frame) const {
    if (!stacked_) {
      std::optional<NpyArray> points = find(names_, frame);
      return points ? rows_of(*points) : std::vector<Vec3>();
    }
    const std::int64_t rows = stacked_->shape()[stacked_->shape().size() - 2];
    return vectors_of(*stacked_, frame * rows, rows);
  }

  /// Finds an array that goes with the mesh of a frame.
  std::optional<NpyArray> find(const Names& names, std::int64_t frame) const {
    return file_.find(names, stacked_ ? "" : npz_suffix(frame));
  }

  /// One array of triangles may also serve all frames.
  std::optional<NpyArray> find_triangles(const Names& names, std::int64_t frame) const {
    std::optional<NpyArray> own = find(names, frame);
    return own ? std::move(own) : file_.find(names);
  }

 private:
  const NpzFile& file_;
  Names names_;
  mutable std::optional<NpyArray> stacked_;
  std::int64_t count_ = 0;
};

void require_row_for_each_vertex(const NpyArray& array, std::size_t rows, const Mesh& mesh) {
  if (rows != mesh.points.size())
    array.fail(fmt::format("it has {} rows; give one for each of the {} vertices", rows,
                           mesh.points.size()));
}

std::shared_ptr<const Mesh> panels_of(NpyArray& corners, std::int64_t triangle_count) {
  if (corners.shape() != Sizes{triangle_count, 3, 3})
    refuse_shape(corners, fmt::format("{} triangles, 3, 3", triangle_count));
  Mesh panels{vectors_of(corners, 0, 3 * triangle_count), {}, {}};
  for (VertexId t = 0; t < triangle_count; ++t)
    panels.triangles.push_back({3 * t, 3 * t + 1, 3 * t + 2});
  return std::make_shared<const Mesh>(std::move(panels));
}

/// Other programs give this name to arrays with indices of their own, which are left alone.
void read_uv(NpyArray& array, Mesh& mesh) {
  if (array.shape() != Sizes{std::ssize(mesh.triangles), 3, 2}) return;
  const std::vector<double> uv = array.read_all();
  for (std::size_t k = 0; k < uv.size(); k += 6) {
    if (!std::ranges::all_of(std::span(uv).subspan(k, 6),
                             [](double x) { return std::isfinite(x); }))
      array.fail(fmt::format("row {} is not finite; correct it", k / 6));
    mesh.uv.push_back({{{uv[k], uv[k + 1]}, {uv[k + 2], uv[k + 3]}, {uv[k + 4], uv[k + 5]}}});
  }
}

class NpzSeries final : public Series {
 public:
  NpzSeries(const fs::path& path, SeriesOptions options)
      : options_(std::move(options)),
        file_(path),
        cloth_(file_, {"points", "vertices", "positions", "verts"}),
        body_(file_, {"body_points"}) {
    const std::int64_t count = cloth_.count();
    if (cloth_.is_missing())
      throw InputError(path.string() +
                       ": there is no array 'points'; add one of shape (frames, vertices, 3)");
    if (!body_.is_missing() && body_.count() != 1 && body_.count() != count)
      throw InputError(
          fmt::format("{}: 'body_points' has {} frames, and the cloth has {}; give as many, or one",
                      path.string(), body_.count(), count));
    if (std::optional<NpyArray> times = file_.find({"times"})) {
      times_ = times->read_all();
      if (std::ssize(times_) != count ||
          !std::ranges::all_of(times_, [](double t) { return std::isfinite(t); }) ||
          std::ranges::adjacent_find(times_, std::greater_equal{}) != times_.end())
        times->fail(fmt::format("give {} rising times, one for each frame", count));
    }
  }

  std::int64_t frame_count() const override { return cloth_.count(); }
  double time(std::int64_t number) const override {
    return times_.empty() ? static_cast<double>(number) / options_.frame_rate : times_[number];
  }

  SeriesFrame frame(std::int64_t number) const override {
    SeriesFrame frame;
    frame.time = time(number);
    read_cloth(number, frame);
    if (!body_.is_missing()) read_body(std::min(number, body_.count() - 1), frame);
    return frame;
  }

 private:
  void read_cloth(std::int64_t number, SeriesFrame& frame) const {
    Mesh& mesh = frame.cloth;
    mesh.points = cloth_.at(number);
    std::optional<NpyArray> triangles = cloth_.find_triangles({"triangles", "faces"}, number);
    mesh.triangles = triangles
                         ? triangles_of(*triangles, mesh.points.size())
                         : mesh_for_points(file_.path(), mesh.points.size(), options_).triangles;
    if (std::optional<NpyArray> rest = cloth_.find({"rest"}, number))
      require_row_for_each_vertex(*rest, (frame.rest = rows_of(*rest)).size(), mesh);
    for (const auto& [name, field] :
         {std::pair{"object", &frame.object}, {"stitched", &frame.stitched}}) {
      if (std::optional<NpyArray> array = cloth_.find({name}, number))
        require_row_for_each_vertex(*array, (*field = array->read_all()).size(), mesh);
    }
    for (double& flag : frame.stitched) flag = flag != 0 ? 1 : 0;
    if (std::optional<NpyArray> corners = cloth_.find({"rest_corners"}, number))
      frame.panels = panels_of(*corners, std::ssize(mesh.triangles));
    if (std::optional<NpyArray> uv = cloth_.find({"uv"}, number)) read_uv(*uv, mesh);
  }

  void read_body(std::int64_t number, SeriesFrame& frame) const {
    Mesh& mesh = frame.obstacles;
    mesh.points = body_.at(number);
    std::optional<NpyArray> triangles = body_.find_triangles({"body_triangles"}, number);
    if (!triangles)
      throw InputError(file_.path().string() +
                       ": there is no array 'body_triangles' to go with 'body_points'; add one of "
                       "shape (triangles, 3)");
    mesh.triangles = triangles_of(*triangles, mesh.points.size());
    if (std::optional<NpyArray> object = body_.find({"body_object"}, number))
      require_row_for_each_vertex(
          *object, (frame.obstacle_object = object_numbers_of(*object)).size(), mesh);
  }

  SeriesOptions options_;
  NpzFile file_;
  PointFrames cloth_, body_;
  std::vector<double> times_;
};

}  // namespace

std::unique_ptr<Series> open_npz(const fs::path& path, const SeriesOptions& options) {
  return std::make_unique<NpzSeries>(path, options);
}

std::set<int> yielding_in_npz(const fs::path& path) {
  const NpzFile file(path);
  std::optional<NpyArray> array = file.find({"body_yielding"});
  if (!array) return {};
  const std::vector<double> objects = object_numbers_of(*array);
  return {objects.begin(), objects.end()};
}

std::string npz_suffix(std::int64_t frame) { return fmt::format("_{:04}", frame); }

}  // namespace weft
