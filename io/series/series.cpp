#include "io/series/series.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "framework/core/error.hpp"
#include "framework/core/text.hpp"
#include "io/input_log.hpp"
#include "io/meshes/read_mesh.hpp"
#include "io/series/npz.hpp"
#include "io/series/pc2.hpp"
#include "io/series/run_series.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

class MeshSeries final : public Series {
 public:
  MeshSeries(std::vector<fs::path> files, double frame_rate)
      : files_(std::move(files)), frame_rate_(frame_rate) {
    std::ranges::for_each(files_, note_input);
  }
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
  note_input(path);
  std::ranges::for_each(options.rests, note_input);
  std::unique_ptr<Series> series;
  if (path.filename() == "cloth.vtkhdf") {
    series = open_run(path.parent_path());
  } else if (exists(path / "cloth.vtkhdf", error)) {
    series = open_run(path);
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

std::vector<double> times_of(const Series& series) {
  std::vector<double> times(series.frame_count());
  for (std::int64_t k = 0; k < std::ssize(times); ++k) times[k] = series.time(k);
  return times;
}

std::optional<std::int64_t> first_change_of_mesh(const Series& series, Mesh SeriesFrame::* mesh) {
  const Mesh first = series.frame(0).*mesh;
  for (std::int64_t k = 1; k < series.frame_count(); ++k) {
    if (!is_same_mesh(first, series.frame(k).*mesh)) return k;
  }
  return std::nullopt;
}

}  // namespace weft
