#include "analysis/export/resampled.hpp"

#include "analysis/export/coarse_map.hpp"

namespace weft {
namespace {

class Resampled final : public Series {
 public:
  Resampled(std::unique_ptr<Series> source, std::string source_name, SeriesFrame target,
            std::string target_name)
      : source_(std::move(source)),
        source_name_(std::move(source_name)),
        target_(std::move(target)),
        target_name_(std::move(target_name)) {}

  std::int64_t frame_count() const override { return source_->frame_count(); }
  double time(std::int64_t number) const override { return source_->time(number); }

  SeriesFrame frame(std::int64_t number) const override {
    SeriesFrame frame = source_->frame(number);
    const CoarseMap map = locate_vertices(target_, target_name_, frame, source_name_);
    std::vector<Vec3> points(map.weights.size());
    for (std::size_t v = 0; v < points.size(); ++v) {
      for (int k = 0; k < 3; ++k)
        points[v] += map.weights[v][k] * frame.cloth.points[map.vertices[v][k]];
    }
    return {.time = frame.time,
            .cloth = {std::move(points), target_.cloth.triangles, target_.cloth.uv},
            .obstacles = std::move(frame.obstacles),
            .stretch = {},
            .object = target_.object,
            .rest = target_.rest,
            .panels = target_.panels,
            .obstacle_object = std::move(frame.obstacle_object),
            .stitched = target_.stitched};
  }

 private:
  std::unique_ptr<Series> source_;
  std::string source_name_;
  SeriesFrame target_;
  std::string target_name_;
};

}  // namespace

std::unique_ptr<Series> resampled(std::unique_ptr<Series> source, const std::string& source_name,
                                  SeriesFrame target, const std::string& target_name) {
  return std::make_unique<Resampled>(std::move(source), source_name, std::move(target),
                                     target_name);
}

}  // namespace weft
