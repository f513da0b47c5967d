#include "framework/bodies/capture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "framework/bodies/pose.hpp"
#include "framework/core/error.hpp"
#include "framework/core/text.hpp"

namespace weft {
namespace {

std::string bare_name(const std::string& name) {
  return lower_case(name.substr(name.rfind(':') + 1));
}

/// For each of the rig's joints, the captured one or -1.
std::vector<int> match(const Capture& capture, const std::map<std::string, std::string>& names,
                       const Rig& rig) {
  std::vector<std::string> captured, own;
  captured.reserve(capture.joints.size());
  own.reserve(rig.joints.size());
  for (const Capture::Joint& joint : capture.joints) captured.push_back(bare_name(joint.name));
  for (const Joint& joint : rig.joints) own.push_back(bare_name(joint.name));
  const auto find = [](const std::vector<std::string>& list, const std::string& name) {
    const auto found = std::ranges::find(list, bare_name(name));
    return found == list.end() ? -1 : static_cast<int>(found - list.begin());
  };
  std::vector<int> sources(own.size());
  std::ranges::transform(own, sources.begin(),
                         [&](const std::string& name) { return find(captured, name); });
  for (const auto& [ours, theirs] : names) {
    if (find(own, ours) < 0)
      throw InputError(fmt::format("names: the rig has no joint '{}'; {}", printable(ours),
                                   suggestion(bare_name(ours), own)));
    if (find(captured, theirs) < 0)
      throw InputError(fmt::format("names: the clip has no joint '{}'; {}", printable(theirs),
                                   suggestion(bare_name(theirs), captured)));
    sources[find(own, ours)] = find(captured, theirs);
  }
  if (std::ranges::max(sources) < 0)
    throw InputError(fmt::format(
        "the clip and the rig share no joint name; pair them, as in names = {{ {} = \"{}\" }}",
        printable(own.back()), printable(captured.front())));
  return sources;
}

struct Fit {
  /// By the rig's joint, from its bind pose to the captured skeleton's rest.
  std::vector<Quaternion> alignments;
  double scale = 1;
};

Fit fit(const Capture& capture, const Rig& rig, std::span<const int> sources) {
  std::vector<Vec3> rest;
  rest.reserve(capture.joints.size());
  for (const Capture::Joint& joint : capture.joints)
    rest.push_back(joint.offset + (joint.parent < 0 ? Vec3{} : rest[joint.parent]));
  // The rig's and the captured lengths, of other bones and of limbs.
  std::array<Vec2, 2> lengths{};
  std::vector<std::optional<Quaternion>> aligned(rig.joints.size());
  std::vector<int> depths(rig.joints.size());
  for (int j = 0; j < std::ssize(rig.joints); ++j) {
    int above = rig.joints[j].parent;
    while (above >= 0 && sources[above] < 0) above = rig.joints[above].parent;
    if (sources[j] < 0 || above < 0) continue;
    const bool is_limb = rig.joints[above].limb != Limb::trunk;
    const Vec3 ours = rig.joints[j].bind.shift - rig.joints[above].bind.shift,
               theirs = rest[sources[j]] - rest[sources[above]];
    depths[j] = is_limb ? depths[above] + 1 : 0;
    // Hands and feet have their bones wherever each author liked.
    if (depths[j] > 2) continue;
    lengths[is_limb ? 1 : 0].x += norm(ours);
    lengths[is_limb ? 1 : 0].y += norm(theirs);
    if (is_limb && !aligned[above]) aligned[above] = turn_between(ours, theirs);
  }
  Fit result;
  for (std::size_t j = 0; j < rig.joints.size(); ++j)
    result.alignments.push_back(aligned[j].value_or(
        rig.joints[j].parent < 0 ? Quaternion{} : result.alignments[rig.joints[j].parent]));
  for (const Vec2& length : lengths)
    result.scale = length.y > 0 ? length.x / length.y : result.scale;
  return result;
}

double largest_turn(const Stance& from, const Stance& to) {
  double largest = 0;
  for (std::size_t j = 0; j < from.turns.size(); ++j)
    largest = std::max(largest, norm((from.turns[j].conjugate() * to.turns[j]).rotation_vector()));
  return largest;
}

}  // namespace

void retarget(const Capture& capture, const std::map<std::string, std::string>& names, Rig& rig) {
  const std::vector<int> sources = match(capture, names, rig);
  const Fit fitted = fit(capture, rig, sources);
  std::vector<double> times;
  std::vector<Stance> stances;
  for (const Stance& frame : capture.frames) {
    std::vector<Quaternion> theirs = frame.turns, ours;
    for (std::size_t j = 0; j < theirs.size(); ++j) {
      if (capture.joints[j].parent >= 0) theirs[j] = theirs[capture.joints[j].parent] * theirs[j];
    }
    times.push_back(static_cast<double>(times.size()) * capture.frame_time);
    Stance& stance = stances.emplace_back(
        Stance{{}, fitted.scale * (frame.shift - capture.frames.front().shift)});
    for (std::size_t j = 0; j < rig.joints.size(); ++j) {
      const Quaternion above = rig.joints[j].parent < 0 ? Quaternion{} : ours[rig.joints[j].parent];
      ours.push_back(sources[j] < 0 ? above : theirs[sources[j]] * fitted.alignments[j]);
      stance.turns.push_back(sources[j] < 0 ? Quaternion{} : above.conjugate() * ours.back());
    }
  }
  set_clip(rig, times, stances);
  rig.period = 0;
  rig.stride = {};
  const bool opens_with_a_jump =
      stances.size() > 2 &&
      largest_turn(stances[0], stances[1]) > 0.2 + 3 * largest_turn(stances[1], stances[2]);
  rig.opening = opens_with_a_jump ? capture.frame_time : 0;
}

}  // namespace weft
