#include "io/series/series.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>

#include "framework/core/error.hpp"
#include "framework/core/text.hpp"
#include "framework/geometry/box.hpp"
#include "io/meshes/read_mesh.hpp"
#include "io/series/looks.hpp"
#include "io/series/npz.hpp"
#include "io/series/pc2.hpp"
#include "io/series/vtkhdf_reader.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

class RunSeries final : public Series {
 public:
  explicit RunSeries(const fs::path& folder)
      : cloth_(folder / "cloth.vtkhdf"), looks_(read_looks(folder)) {
    if (cloth_.frame_count() > 0) read_garment();
    if (exists(folder / "obstacles.vtkhdf")) obstacles_.emplace(folder / "obstacles.vtkhdf");
    if (exists(folder / "threads.vtkhdf")) threads_.emplace(folder / "threads.vtkhdf");
    if (exists(folder / "hair.vtkhdf") && cloth_.frame_count() > 0)
      first_hair_ = std::make_shared<const Guides>(hair_.emplace(folder / "hair.vtkhdf").guides(0));
  }
  std::int64_t frame_count() const override { return cloth_.frame_count(); }
  double time(std::int64_t number) const override { return cloth_.time(number); }

  SeriesFrame frame(std::int64_t number) const override {
    SeriesFrame frame{cloth_.time(number),
                      cloth_.mesh(number),
                      obstacles_ ? obstacles_->mesh(number) : Mesh{},
                      cloth_.cell_field(number, "stretch"),
                      cloth_.point_field(number, "object"),
                      cloth_.point_field(number, "pressure")};
    frame.rest = cloth_.vector_field(number, "rest");
    if (hair_) frame.hair = hair_->guides(number);
    frame.first_hair = first_hair_;
    if (threads_) frame.threads = threads_->lines(number);
    if (panels_ && start_.size() == frame.cloth.points.size()) frame.rest = start_;
    frame.panels = panels_;
    frame.ease = cloth_.point_field(number, "ease");
    frame.layer = cloth_.point_field(number, "layer");
    if (looks_.empty()) return frame;
    frame.looks = looks_;
    frame.look = cloth_.cell_field(number, "look");
    if (obstacles_) frame.obstacle_object = obstacles_->point_field(number, "object");
    if (obstacles_) frame.obstacle_rest = obstacles_->vector_field(number, "rest");
    const std::vector<double> uv = cloth_.cell_field(number, "uv");
    for (std::size_t k = 0; k < uv.size() && uv.size() == 6 * frame.cloth.triangles.size(); k += 6)
      frame.cloth.uv.push_back(
          {{{uv[k], uv[k + 1]}, {uv[k + 2], uv[k + 3]}, {uv[k + 4], uv[k + 5]}}});
    return frame;
  }

 private:
  /// The panels' texture coordinates lie side by side.
  void read_garment() {
    const std::vector<double> corners = cloth_.cell_field(0, "corner_rest"),
                              panel = cloth_.cell_field(0, "panel"),
                              object = cloth_.point_field(0, "object");
    if (corners.empty() || corners.size() != 9 * panel.size()) return;
    const Mesh first = cloth_.mesh(0);
    Mesh soup;
    std::vector<std::pair<double, double>> keys;
    std::map<std::pair<double, double>, Box> boxes;
    for (std::size_t k = 0; k < corners.size(); k += 3)
      soup.points.push_back({corners[k], corners[k + 1], corners[k + 2]});
    for (VertexId t = 0; t < std::ssize(panel); ++t) {
      soup.triangles.push_back({3 * t, 3 * t + 1, 3 * t + 2});
      keys.emplace_back(object.size() == first.points.size() ? object[first.triangles[t][0]] : 0,
                        panel[t]);
      for (const VertexId v : soup.triangles.back()) boxes[keys.back()].add(soup.points[v]);
    }
    double side = 0;
    for (const auto& [key, box] : boxes)
      side = std::max({side, 1.02 * box.size().x, 1.02 * box.size().y});
    const double across = std::ceil(std::sqrt(boxes.size()));
    for (double cell = 0; auto& [key, box] : boxes) {
      box.low -= side * Vec3{std::fmod(cell, across), std::floor(cell / across), 0};
      ++cell;
    }
    soup.uv.resize(keys.size());
    for (std::size_t v = 0; v < soup.points.size(); ++v) {
      const Vec3 p = (soup.points[v] - boxes[keys[v / 3]].low) / (side * across);
      soup.uv[v / 3][v % 3] = {p.x, p.y};
    }
    start_ = first.points;
    panels_ = std::make_shared<const Mesh>(std::move(soup));
  }

  VtkhdfReader cloth_;
  std::optional<VtkhdfReader> obstacles_, hair_, threads_;
  std::shared_ptr<const Guides> first_hair_;
  std::vector<Look> looks_;
  std::vector<Vec3> start_;
  std::shared_ptr<const Mesh> panels_;
};

class MeshSeries final : public Series {
 public:
  MeshSeries(std::vector<fs::path> files, double frame_rate)
      : files_(std::move(files)), frame_rate_(frame_rate) {}
  std::int64_t frame_count() const override { return std::ssize(files_); }
  double time(std::int64_t number) const override {
    return static_cast<double>(number) / frame_rate_;
  }
  SeriesFrame frame(std::int64_t number) const override {
    return {time(number), read_mesh(files_[number], MeshUse::surface), {}, {}, {}};
  }

 private:
  std::vector<fs::path> files_;
  double frame_rate_;
};

class WithRest final : public Series {
 public:
  WithRest(std::unique_ptr<Series> series, std::vector<Vec3> rest)
      : series_(std::move(series)), rest_(std::move(rest)) {}

  std::int64_t frame_count() const override { return series_->frame_count(); }
  double time(std::int64_t number) const override { return series_->time(number); }
  SeriesFrame frame(std::int64_t number) const override {
    SeriesFrame frame = series_->frame(number);
    if (frame.cloth.points.size() == rest_.size()) frame.rest = rest_;
    return frame;
  }

 private:
  std::unique_ptr<Series> series_;
  std::vector<Vec3> rest_;
};

std::optional<Mesh> first_with_count(const std::vector<std::string>& files, std::size_t count) {
  for (const std::string& file : files) {
    if (Mesh mesh = read_mesh(file, MeshUse::surface); mesh.points.size() == count) return mesh;
  }
  return std::nullopt;
}

/// Pads each run of digits with zeros, so that "frame2" sorts before "frame10".
std::string natural_key(const fs::path& file) {
  constexpr std::size_t width = 32;
  const std::string name = lower_case(file.filename().string());
  std::string key;
  for (std::size_t i = 0; i < name.size();) {
    const std::size_t digits = std::min(name.find_first_not_of("0123456789", i), name.size()) - i;
    if (digits > 0) key.append(width - std::min(width, digits), '0');
    key += name.substr(i, std::max<std::size_t>(digits, 1));
    i += std::max<std::size_t>(digits, 1);
  }
  return key;
}

std::vector<fs::path> frame_files(const fs::path& folder) {
  std::vector<std::pair<std::string, fs::path>> keyed;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string extension = lower_case(entry.path().extension().string());
    const bool hidden = entry.path().filename().string().starts_with('.');
    if (!hidden && (extension == ".obj" || extension == ".ply"))
      keyed.emplace_back(natural_key(entry), entry);
  }
  std::ranges::sort(keyed);
  std::vector<fs::path> files(keyed.size());
  std::ranges::transform(keyed, files.begin(), [](const auto& entry) { return entry.second; });
  return files;
}

}  // namespace

std::vector<std::int32_t> SeriesFrame::objects() const {
  std::vector<std::int32_t> numbers(object.size());
  std::ranges::transform(object, numbers.begin(), [](double number) {
    return std::abs(number) < 1e9 ? static_cast<std::int32_t>(number) : 0;
  });
  return numbers;
}

std::unique_ptr<Series> open_series(const fs::path& path, const SeriesOptions& options) {
  std::error_code error;
  if (!(options.frame_rate > 0) || std::isinf(options.frame_rate))
    throw InputError("--frame-rate: give a number above 0");
  if (!exists(path, error))
    throw InputError(path.string() + ": there is no such run or folder; check the path");
  const std::string extension =
      is_regular_file(path, error) ? lower_case(path.extension().string()) : "";
  std::unique_ptr<Series> series;
  if (path.filename() == "cloth.vtkhdf") {
    series = std::make_unique<RunSeries>(path.parent_path());
  } else if (exists(path / "cloth.vtkhdf", error)) {
    series = std::make_unique<RunSeries>(path);
  } else if (extension == ".npz" || extension == ".pc2") {
    series = (extension == ".npz" ? open_npz : open_pc2)(path, options);
  } else {
    series = std::make_unique<MeshSeries>(
        is_directory(path) ? frame_files(path) : std::vector{path}, options.frame_rate);
  }
  if (series->frame_count() == 0)
    throw InputError(path.string() +
                     ": there are no frames here; name a run directory, a folder of OBJ or PLY "
                     "files, or an npz or PC2 file");
  if (options.rests.empty()) return series;
  std::optional<Mesh> rest = first_with_count(options.rests, series->frame(0).cloth.points.size());
  if (rest) return std::make_unique<WithRest>(std::move(series), std::move(rest->points));
  return series;
}

Mesh mesh_for_points(const fs::path& path, std::size_t count, const SeriesOptions& options) {
  std::vector<std::string> files = options.rests;
  for (const char* extension : {".obj", ".ply", ".OBJ", ".PLY"}) {
    if (const fs::path beside = fs::path(path).replace_extension(extension); exists(beside))
      files.push_back(beside);
  }
  if (std::optional<Mesh> mesh = first_with_count(files, count)) return std::move(*mesh);
  throw InputError(fmt::format("{}: this has no triangles; put a mesh with its {} vertices in {}",
                               path.string(), count,
                               fs::path(path).replace_extension(".obj").string()));
}

std::optional<std::int64_t> first_change_of_mesh(const Series& series) {
  const Mesh first = series.frame(0).cloth;
  for (std::int64_t k = 1; k < series.frame_count(); ++k) {
    if (!is_same_mesh(first, series.frame(k).cloth)) return k;
  }
  return std::nullopt;
}

}  // namespace weft
