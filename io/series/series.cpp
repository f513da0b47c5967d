#include "io/series/series.hpp"

#include <algorithm>
#include <optional>

#include "framework/core/error.hpp"
#include "framework/core/text.hpp"
#include "io/meshes/read_mesh.hpp"
#include "io/series/vtkhdf_reader.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

class RunSeries final : public Series {
 public:
  explicit RunSeries(const fs::path& folder) : cloth_(folder / "cloth.vtkhdf") {
    if (exists(folder / "obstacles.vtkhdf")) obstacles_.emplace(folder / "obstacles.vtkhdf");
  }
  std::int64_t frame_count() const override { return cloth_.frame_count(); }
  SeriesFrame frame(std::int64_t number) const override {
    return {cloth_.time(number),
            cloth_.mesh(number),
            obstacles_ ? obstacles_->mesh(number) : Mesh{},
            cloth_.cell_field(number, "stretch"),
            cloth_.point_field(number, "object"),
            cloth_.point_field(number, "pressure")};
  }

 private:
  VtkhdfReader cloth_;
  std::optional<VtkhdfReader> obstacles_;
};

class MeshSeries final : public Series {
 public:
  MeshSeries(std::vector<fs::path> files, double frame_rate)
      : files_(std::move(files)), frame_rate_(frame_rate) {}
  std::int64_t frame_count() const override { return std::ssize(files_); }
  SeriesFrame frame(std::int64_t number) const override {
    return {static_cast<double>(number) / frame_rate_,
            read_mesh(files_[number], MeshUse::surface),
            {},
            {},
            {}};
  }

 private:
  std::vector<fs::path> files_;
  double frame_rate_;
};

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

std::unique_ptr<Series> open_series(const fs::path& path, double frame_rate) {
  std::error_code error;
  if (!exists(path, error))
    throw InputError(path.string() + ": there is no such run or folder; check the path");
  std::unique_ptr<Series> series;
  if (path.filename() == "cloth.vtkhdf") {
    series = std::make_unique<RunSeries>(path.parent_path());
  } else if (exists(path / "cloth.vtkhdf", error)) {
    series = std::make_unique<RunSeries>(path);
  } else {
    series = std::make_unique<MeshSeries>(
        is_directory(path) ? frame_files(path) : std::vector{path}, frame_rate);
  }
  if (series->frame_count() > 0) return series;
  throw InputError(
      path.string() +
      ": there are no frames here; name a run directory, or a folder of OBJ or PLY files");
}

}  // namespace weft
