#include "objects/bodies/read_clip.hpp"

#include <fmt/format.h>

#include "framework/core/error.hpp"
#include "framework/core/text.hpp"
#include "objects/bodies/files/bvh.hpp"
#include "objects/bodies/files/smpl.hpp"
#include "objects/bodies/rigs/retarget.hpp"

namespace weft {
namespace {

const char* name_of(UpAxis axis) { return axis == UpAxis::y ? "y" : "z"; }

}  // namespace

bool has_captured_clip(const Setting& table) {
  const std::optional<Setting> clip = table.find("clip");
  return clip && lower_case(clip->value().text).ends_with(".bvh");
}

bool has_pose_clip(const Setting& table) {
  const std::optional<Setting> clip = table.find("clip");
  return clip && lower_case(clip->value().text).ends_with(".npz");
}

std::optional<UpAxis> read_up_axis(const Setting& table, const std::string& key) {
  const std::optional<Setting> given = table.find(key);
  if (!given) return std::nullopt;
  return given->word({"y", "z"}) == "y" ? UpAxis::y : UpAxis::z;
}

ClipRecipe::ClipRecipe(const Setting& table, const std::filesystem::path& folder,
                       std::optional<UpAxis> up)
    : stated_up_(read_up_axis(table, "clip_up")),
      assumed_up_(up),
      has_poses_(has_pose_clip(table)),
      loops_(table.get("loop", false).flag()),
      skips_calibration_(table.at("lead_in").number() > 0 && !table.find("clip_start")) {
  if (has_captured_clip(table) || has_poses_) capture_ = folder / table.at("clip").text();
  if (stated_up_ && capture_.empty())
    table.at("clip_up").fail("this applies to a .bvh or .npz clip only; remove it");
  if (const std::optional<Setting> names = table.find("names")) {
    if (!has_captured_clip(table) || names->value().kind != Value::Kind::table)
      names->fail(R"(with a .bvh clip, give a table such as { thigh_l = "LeftUpLeg" })");
    for (const Value& pair : names->value().items) names_[pair.key] = names->at(pair.key).text();
  }
  if (const std::optional<Setting> speed = table.find("clip_speed")) {
    timing_.speed = speed->number(between(1e-3, 1e3));
    timing_key_ = "clip_speed";
  }
  const std::optional<Setting> start = table.find("clip_start"), end = table.find("clip_end");
  if (start) timing_.start = start->number(at_least(0));
  if (end) timing_.end = end->number(above(timing_.start));
  if (start || end) timing_key_ = trim_key_ = start ? "clip_start" : "clip_end";
}

Words ClipRecipe::play(Rig& rig, const Mat3& axes) const {
  ClipTiming timing = timing_;
  Words remarks;
  if (has_poses_) {
    remarks = {
        play_amass(capture_, axes, stated_up_ == UpAxis::y ? from_y_up : Mat3::identity(), rig)};
  } else if (!capture_.empty()) {
    remarks = play_capture(rig, timing);
  }
  if (!timing_key_.empty() && rig.clip.empty())
    throw InputError(timing_key_ + ": this rig plays no clip; remove this, or give it one");
  if (!trim_key_.empty() && rig.period > 0)
    throw InputError(trim_key_ + ": the walk goes on for ever, and cannot be trimmed; remove this");
  if (timing_.start > 0 && timing_.start > clip_duration(rig))
    throw InputError(fmt::format("{}: the clip ends at {:.6g} s; give a time before that",
                                 trim_key_, clip_duration(rig)));
  retime(rig, timing);
  if (loops_) rig.period = std::max(rig.period, clip_duration(rig));
  return remarks;
}

Words ClipRecipe::play_capture(Rig& rig, ClipTiming& timing) const {
  const Capture capture = read_bvh(capture_);
  const JointTree skeleton(capture.joints);
  JointMatching matching;
  try {
    matching = match_joints(rig, skeleton, names_);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", capture_.string(), error.what()));
  }
  const int calibration = count_calibration_frames(capture);
  const double opening = calibration * capture.frame_time;
  if (skips_calibration_ && opening < timing.end.value_or(HUGE_VAL)) timing.start = opening;
  const bool is_skipped = timing.start >= opening;
  const UpAxis up = up_axis(capture);
  retarget(capture, matching, {up, is_skipped ? calibration : 0, timing.start}, rig);

  Words remarks{fmt::format("{}: {} frames over {:.4g} s, with {} up",
                            printable(capture_.filename().string()), capture.frame_count,
                            clip_duration(rig), name_of(up))};
  if (calibration > 0)
    remarks.push_back(
        fmt::format("it jumps out of a pose for calibration in its first {:.3g} s, {}", opening,
                    is_skipped ? "which are skipped"
                               : "which are played; a lead_in or a clip_start skips them"));
  std::ranges::move(describe(matching, rig, skeleton), std::back_inserter(remarks));
  return remarks;
}

UpAxis ClipRecipe::up_axis(const Capture& capture) const {
  if (stated_up_) return *stated_up_;
  const auto [at_rest, in_motion] = find_up_axis(capture);
  if (at_rest && at_rest == in_motion) return *at_rest;
  if (assumed_up_) return *assumed_up_;
  if (at_rest && in_motion)
    throw InputError(fmt::format(
        "{}: the skeleton stands along {} at rest, but along {} in the motion; set clip_up = "
        "\"{}\" if the actor stands, or \"{}\" if the actor lies",
        capture_.string(), name_of(*at_rest), name_of(*in_motion), name_of(*in_motion),
        name_of(*at_rest)));
  return at_rest.value_or(in_motion.value_or(UpAxis::y));
}

}  // namespace weft
