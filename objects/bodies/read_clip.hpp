#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "framework/core/setting.hpp"
#include "objects/bodies/rigs/capture.hpp"
#include "objects/bodies/rigs/clip_timing.hpp"

namespace weft {

/// Whether the key `clip` of an `[[obstacle]]` names a file of captured motion.
bool has_captured_clip(const Setting& table);

/// Whether it names an npz file of poses, for a model of the SMPL family.
bool has_pose_clip(const Setting& table);

/// What an `[[obstacle]]` says about how its rig's clip is played: the part, the speed and the
/// looping of any clip, and the file, the joint names and the up axis of a captured one. The keys
/// are checked on construction, and the file is opened by `play`.
class ClipRecipe {
 public:
  /// `up` is the up axis to assume for a captured clip whose skeleton does not show it.
  ClipRecipe(const Setting& table, const std::filesystem::path& folder, std::optional<UpAxis> up);

  /// Gives the rig the captured clip, if there is one, and then trims and loops the clip that it
  /// has. Returns lines that tell the user how a captured clip was read. `axes` are those
  /// that the rig was read with. Throws `InputError`.
  Words play(Rig& rig, const Mat3& axes) const;
  /// The file of the clip, or an empty path.
  const std::filesystem::path& file() const { return capture_; }

 private:
  Words play_capture(Rig& rig, ClipTiming& timing) const;
  UpAxis up_axis(const Capture& capture) const;

  std::filesystem::path capture_;
  std::map<std::string, std::string> names_;
  std::optional<UpAxis> stated_up_, assumed_up_;
  ClipTiming timing_;
  bool has_poses_ = false, loops_ = false, skips_calibration_ = false;
  /// For messages: a given key that trims the clip, and one that trims it or changes its speed.
  std::string trim_key_, timing_key_;
};

/// The value "y" or "z" of a key, if the table has it.
std::optional<UpAxis> read_up_axis(const Setting& table, const std::string& key);

}  // namespace weft
