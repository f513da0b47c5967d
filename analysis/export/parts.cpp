#include "analysis/export/parts.hpp"

#include "analysis/runs/stored_record.hpp"
#include "framework/geometry/shapes.hpp"
#include "io/checkpoint/checkpoint.hpp"
#include "io/series/looks.hpp"
#include "io/series/run_files.hpp"
#include "objects/bodies/figure.hpp"

namespace weft {
namespace {

SeriesFrame rest_part(const SeriesFrame& all) {
  return {all.time,
          all.panels ? *all.panels : Mesh{all.rest, all.cloth.triangles, all.cloth.uv},
          {},
          {},
          {}};
}

SeriesFrame obstacle_part(const SeriesFrame& all) {
  SeriesFrame frame{all.time, all.obstacles, {}, {}, all.obstacle_object};
  frame.looks = all.looks;
  for (Look& look : frame.looks) look.colour = look.colour.value_or(usual_obstacle_colour);
  return frame;
}

SeriesFrame both_parts(const SeriesFrame& all) {
  SeriesFrame frame{all.time, all.cloth, {}, {}, {}};
  append(frame.cloth, all.obstacles);
  if (!frame.cloth.uv.empty()) frame.cloth.uv.resize(frame.cloth.triangles.size());
  frame.look.resize(frame.cloth.triangles.size());
  const auto add = [&](const std::vector<Patch>& patches, std::size_t first) {
    for (const auto& [look, triangles] : patches) {
      for (const std::int32_t t : triangles)
        frame.look[first + t] = static_cast<double>(frame.looks.size());
      frame.looks.push_back(look);
    }
  };
  add(cloth_patches(all), 0);
  add(obstacle_patches(all), all.cloth.triangles.size());
  return frame;
}

class PartOf final : public Series {
 public:
  PartOf(std::unique_ptr<Series> whole, std::string part)
      : whole_(std::move(whole)), part_(std::move(part)) {}
  std::int64_t frame_count() const override { return part_ == "rest" ? 1 : whole_->frame_count(); }
  double time(std::int64_t number) const override { return whole_->time(number); }
  SeriesFrame frame(std::int64_t number) const override {
    return (part_ == "rest" ? rest_part
                            : (part_ == "all" ? both_parts : obstacle_part))(whole_->frame(number));
  }

 private:
  std::unique_ptr<Series> whole_;
  std::string part_;
};

class Excerpt final : public Series {
 public:
  Excerpt(std::unique_ptr<Series> whole, double from, double until) : whole_(std::move(whole)) {
    const std::vector<double> times = times_of(*whole_);
    first_ = std::ranges::lower_bound(times, from - 1e-9) - times.begin();
    end_ = std::max<std::int64_t>(first_,
                                  std::ranges::lower_bound(times, until - 1e-9) - times.begin());
  }

  std::int64_t frame_count() const override { return end_ - first_; }
  double time(std::int64_t number) const override { return whole_->time(first_ + number); }
  SeriesFrame frame(std::int64_t number) const override { return whole_->frame(first_ + number); }

 private:
  std::unique_ptr<Series> whole_;
  std::int64_t first_ = 0, end_ = 0;
};

}  // namespace

std::unique_ptr<Series> frames_between(std::unique_ptr<Series> whole, double from, double until) {
  return std::make_unique<Excerpt>(std::move(whole), from, until);
}

std::unique_ptr<Series> part_of(std::unique_ptr<Series> whole, const std::string& part) {
  return std::make_unique<PartOf>(std::move(whole), part);
}

BodyPoses body_poses(const std::filesystem::path& path, const Series& series) {
  std::error_code error;
  if (!exists(path / checkpoint_file, error) || !exists(path / record_file, error)) return {};
  const Json obstacles =
      read_record(path).value(Json::json_pointer("/scene/obstacle"), Json::array());
  const auto rigged = std::find_if(obstacles.begin(), obstacles.end(),
                                   [](const Json& table) { return table.contains("rig"); });
  if (!obstacles.is_array() || rigged == obstacles.end()) return {};

  const Scene scene = read_stored_scene(Comm::self(), path / checkpoint_file);
  const ObstacleSpec& obstacle = scene.obstacles.at(rigged - obstacles.begin());
  const Rig rig = figure_of(obstacle)->read().rig;
  BodyPoses poses;
  for (const Joint& joint : rig.joints) poses.parents.push_back(joint.parent);
  for (const double time : times_of(series)) {
    const double clock = scene.time.settle > 0 ? 0 : time;
    Pose pose = pose_at(rig, clock, figure_of(obstacle)->lead_in);
    for (Transform& move : pose.moves) move = obstacle.motion.at(clock) * obstacle.placement * move;
    std::vector<Vec3>&joints = poses.joints.emplace_back(), &turns = poses.turns.emplace_back();
    for (int j = 0; j < std::ssize(rig.joints); ++j) {
      joints.push_back(pose.moves[j](rig.joints[j].bind.shift));
      turns.push_back(turn_at(rig, pose, j).rotation_vector());
    }
  }
  return poses;
}

}  // namespace weft
