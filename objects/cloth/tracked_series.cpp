#include "objects/cloth/tracked_series.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/model/schedule.hpp"
#include "io/series/series.hpp"

namespace weft {
namespace {

/// Holds the two frames around the time that was last asked for.
class Tracked final : public TrackedSeries {
 public:
  Tracked(const std::filesystem::path& path, double end)
      : name_(path.string()), series_(open_series(path)), first_(series_->frame(0)) {
    const double from = series_->time(0), to = series_->time(series_->frame_count() - 1);
    if (from > 1e-9 || to < end * (1 - 1e-9))
      throw InputError(
          fmt::format("{}: this runs from {:g} to {:g} s, and is to be tracked from 0 to {:g} s; "
                      "lengthen it, or shorten time.duration",
                      name_, from, to, end));
    if (first_.rest.empty())
      throw InputError(name_ +
                       ": this has no rest shape; track a run with the field 'rest', or an npz "
                       "file with that array");
  }

  Mesh rest() const override { return {first_.rest, first_.cloth.triangles, {}}; }
  std::vector<std::int32_t> objects() const override { return first_.objects(); }

  std::vector<Vec3> positions(double time) override {
    const std::int64_t last = series_->frame_count() - 1;
    std::int64_t k = std::max<std::int64_t>(0, loaded_);
    while (k > 0 && series_->time(k) > time) --k;
    while (k + 1 < last && series_->time(k + 1) < time) ++k;
    if (k != loaded_) frames_ = {load(k), load(std::min(k + 1, last))};
    loaded_ = k;
    const auto& [early, late] = frames_;
    const double share =
        late.time > early.time ? std::min(1.0, (time - early.time) / (late.time - early.time)) : 0;
    std::vector<Vec3> x = early.cloth.points;
    for (std::size_t v = 0; v < x.size(); ++v) x[v] += share * (late.cloth.points[v] - x[v]);
    return x;
  }

 private:
  SeriesFrame load(std::int64_t number) const {
    SeriesFrame frame = series_->frame(number);
    if (!is_same_mesh(frame.cloth, first_.cloth))
      throw InputError(fmt::format(
          "{}: frame {} has another mesh than frame 0; track a series of one mesh", name_, number));
    return frame;
  }

  std::string name_;
  std::unique_ptr<Series> series_;
  SeriesFrame first_;
  std::array<SeriesFrame, 2> frames_;
  std::int64_t loaded_ = -1;
};

}  // namespace

TrackSpec read_track(const Setting& table, const std::filesystem::path& folder,
                     const TimeSpec& time) {
  table.allow({"series", "stiffness", "spacing"});
  const Setting series = table.at("series");
  const std::filesystem::path path = absolute(folder / series.text());
  series.value().text = path.string();
  const Schedule schedule(time);
  return {table.place(),
          [path, end = schedule.time(schedule.step_count())] {
            return std::make_unique<Tracked>(path, end);
          },
          table.get("stiffness", TrackSpec{}.stiffness).number(above(0, 1e6)),
          table.get("spacing", 0.0).number(between(0, 1e6))};
}

}  // namespace weft
