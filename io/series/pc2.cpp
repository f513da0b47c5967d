#include "io/series/pc2.hpp"

#include <fmt/format.h>

#include <cstring>
#include <fstream>

#include "framework/core/error.hpp"
#include "io/files.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

struct Header {
  std::array<char, 12> magic{"POINTCACHE2"};
  std::int32_t version = 1, points = 0;
  /// In frames.
  float start = 0, interval = 1;
  std::int32_t samples = 0;
};
using Point = std::array<float, 3>;

class Pc2Series final : public Series {
 public:
  Pc2Series(fs::path path, const SeriesOptions& options)
      : path_(std::move(path)), frame_rate_(options.frame_rate) {
    const std::string start = read_part(path_, 0, sizeof(Header));
    if (start.size() == sizeof(Header))
      std::memcpy(static_cast<void*>(&header_), start.data(), sizeof(Header));
    if (header_.magic != Header{}.magic || header_.points <= 0 || header_.samples < 0 ||
        !(header_.interval > 0) || std::isinf(header_.interval))
      throw InputError(path_.string() + ": this has no PC2 header; export it again");
    if (const auto room =
            static_cast<std::int64_t>((file_size(path_) - sizeof(Header)) / sizeof(Point)) /
            header_.points;
        room < header_.samples)
      throw InputError(
          fmt::format("{}: this ends after {} of its {} frames; copy or export it again",
                      path_.string(), room, header_.samples));
    mesh_ = mesh_for_points(path_, header_.points, options);
  }

  std::int64_t frame_count() const override { return header_.samples; }
  double time(std::int64_t number) const override {
    return static_cast<double>(number) * header_.interval / frame_rate_;
  }

  SeriesFrame frame(std::int64_t number) const override {
    const std::int64_t size = std::int64_t{sizeof(Point)} * header_.points;
    const std::string bytes = read_part(path_, std::int64_t{sizeof(Header)} + number * size, size);
    SeriesFrame frame{time(number), mesh_, {}, {}, {}};
    for (std::size_t v = 0; v < mesh_.points.size(); ++v) {
      Point point{NAN, NAN, NAN};
      if (std::ssize(bytes) == size)
        std::memcpy(point.data(), &bytes[v * sizeof(Point)], sizeof(Point));
      frame.cloth.points[v] = {point[0], point[1], point[2]};
      if (!is_finite(frame.cloth.points[v]))
        throw InputError(fmt::format("{}: vertex {} of frame {} is not finite; export it again",
                                     path_.string(), v, number));
    }
    return frame;
  }

 private:
  fs::path path_;
  double frame_rate_;
  Header header_;
  Mesh mesh_;
};

}  // namespace

std::unique_ptr<Series> open_pc2(const fs::path& path, const SeriesOptions& options) {
  return std::make_unique<Pc2Series>(path, options);
}

void write_pc2(const fs::path& path, const Series& series) {
  const Draft draft(path);
  std::ofstream file(draft.path(), std::ios::binary);
  const auto put = [&](const auto& item) {
    file.write(reinterpret_cast<const char*>(&item), sizeof item);
  };
  for (std::int64_t k = 0; k < series.frame_count() && file; ++k) {
    const std::vector<Vec3> points = series.frame(k).cloth.points;
    if (k == 0)
      put(Header{.points = static_cast<std::int32_t>(points.size()),
                 .samples = static_cast<std::int32_t>(series.frame_count())});
    for (const Vec3& p : points)
      put(Point{static_cast<float>(p.x), static_cast<float>(p.y), static_cast<float>(p.z)});
  }
  file.close();
  if (!file) cannot_write(path);
  draft.commit(Durability::against_kills);
}

}  // namespace weft
