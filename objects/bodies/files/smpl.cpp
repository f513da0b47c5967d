#include "objects/bodies/files/smpl.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "framework/core/error.hpp"
#include "framework/core/text.hpp"
#include "io/series/npy.hpp"
#include "objects/bodies/rigs/pose.hpp"

namespace weft {
namespace {

// All models of the family begin with these joints.
constexpr std::array body_joints{
    "pelvis",     "left_hip",    "right_hip",    "spine1",     "left_knee",     "right_knee",
    "spine2",     "left_ankle",  "right_ankle",  "spine3",     "left_foot",     "right_foot",
    "neck",       "left_collar", "right_collar", "head",       "left_shoulder", "right_shoulder",
    "left_elbow", "right_elbow", "left_wrist",   "right_wrist"};
constexpr std::int64_t any_length = -1, most_model_joints = 1000, most_joint_frames = 20000000;

bool is_of_family(std::size_t joints) { return joints == 24 || joints == 52 || joints == 55; }

struct Numbers {
  std::vector<std::int64_t> shape;
  std::vector<double> values;

  Vec3 vector(std::size_t first, std::size_t stride = 1) const {
    return {values[first], values[first + stride], values[first + 2 * stride]};
  }
};

/// Reads an array that must have a shape. `kind` says what the file is taken for.
Numbers require_array(const NpzFile& file, const std::vector<std::string>& names,
                      const std::vector<std::int64_t>& shape, const char* kind) {
  std::optional<NpyArray> array = file.find(names);
  if (!array)
    throw InputError(
        fmt::format("{}: there is no array '{}'; give {}", file.path().string(), names[0], kind));
  const auto fits = [](std::int64_t given, std::int64_t wanted) {
    return wanted == any_length ? given > 0 : given == wanted;
  };
  if (!std::ranges::equal(array->shape(), shape, fits)) {
    std::vector<std::string> words;
    words.reserve(shape.size());
    for (const std::int64_t length : shape)
      words.push_back(length == any_length ? "any" : std::to_string(length));
    array->fail(fmt::format("its shape is ({}); give one of ({})", fmt::join(array->shape(), ", "),
                            fmt::join(words, ", ")));
  }
  Numbers numbers{array->shape(), array->read_all()};
  if (!std::ranges::all_of(numbers.values, [](double x) { return std::isfinite(x); }))
    array->fail("it has a number that is not finite; correct it");
  return numbers;
}

class ModelReader {
 public:
  ModelReader(const std::filesystem::path& path, const Mat3& axes) : file_(path), axes_(axes) {}

  void read_surface(std::span<const double> shape, bool may_cut) {
    const Numbers mean = read("v_template", {any_length, 3}), faces = read("f", {any_length, 3});
    count_ = mean.shape[0];
    const Numbers changes = read("shapedirs", {count_, 3, any_length});
    const auto width = static_cast<std::size_t>(changes.shape[2]);
    if (shape.size() > width && !may_cut)
      fail(fmt::format("this has {} shape coefficients, and {} are given; give fewer", width,
                       shape.size()));
    for (std::size_t v = 0; std::cmp_less(v, count_); ++v) {
      Vec3 point = mean.vector(3 * v);
      for (std::size_t k = 0; k < std::min(width, shape.size()); ++k)
        point += shape[k] * changes.vector(3 * v * width + k, width);
      rig.mesh.points.push_back(axes_ * point);
    }
    for (std::size_t k = 0; k < faces.values.size(); ++k) {
      const double v = faces.values[k];
      if (v < 0 || v >= static_cast<double>(count_) || v != std::floor(v))
        fail(fmt::format("row {} of 'f' names vertex {}; number the {} vertices from 0", k / 3, v,
                         count_));
      (k % 3 == 0 ? rig.mesh.triangles.emplace_back() : rig.mesh.triangles.back())[k % 3] =
          static_cast<VertexId>(v);
    }
  }

  void read_skeleton() {
    const Numbers tree = read("kintree_table", {2, any_length});
    const std::int64_t joints = tree.shape[1];
    if (joints > most_model_joints)
      fail(fmt::format("this has over {} joints; check that it is the right file",
                       most_model_joints));
    const Numbers regressor = read("J_regressor", {joints, count_}),
                  weights = read("weights", {count_, joints});
    rig.weights.resize(count_);
    for (int j = 0; j < joints; ++j) {
      Vec3 at;
      for (std::int64_t v = 0; v < count_; ++v) {
        at += regressor.values[j * count_ + v] * rig.mesh.points[v];
        if (const double weight = weights.values[v * joints + j]; weight != 0)
          rig.weights[v].push_back({j, weight});
      }
      if (j > 0 && !(tree.values[j] >= 0 && tree.values[j] < j))
        fail(fmt::format(
            "in 'kintree_table', the parent of joint {} is no earlier joint; correct it", j));
      rig.add_joint(is_of_family(joints) && j < std::ssize(body_joints) ? body_joints[j]
                                                                        : fmt::format("joint{}", j),
                    j > 0 ? static_cast<int>(tree.values[j]) : -1, at);
    }
    for (Influences& influences : rig.weights) {
      normalise(influences);
      if (influences.empty())
        fail(fmt::format("row {} of 'weights' has no weight above 0; correct it",
                         &influences - rig.weights.data()));
    }
  }

  /// The file's shifts go with the entries of turns in its own axes, so they are mixed to suit the
  /// rig's.
  void read_correctives() {
    if (rig.joints.size() == 1) return;
    const std::size_t width = 9 * (rig.joints.size() - 1);
    const Numbers changes = read("posedirs", {count_, 3, static_cast<std::int64_t>(width)});
    const Mat3 turn = 1 / norm(axes_[0]) * axes_;
    for (int j = 1; j < std::ssize(rig.joints); ++j) {
      Corrective& corrective =
          rig.correctives.emplace_back(Corrective{j, std::vector(9, std::vector<Vec3>(count_))});
      for (int ours = 0; ours < 9; ++ours) {
        for (int theirs = 0; theirs < 9; ++theirs) {
          const double factor = turn[ours / 3][theirs / 3] * turn[ours % 3][theirs % 3];
          for (std::size_t v = 0; std::cmp_less(v, count_) && factor != 0; ++v)
            corrective.shifts[ours][v] +=
                factor *
                (axes_ * changes.vector(3 * v * width + std::size_t{9} * (j - 1) + theirs, width));
        }
      }
    }
  }

  Rig rig;

 private:
  Numbers read(const std::string& name, const std::vector<std::int64_t>& shape) const {
    return require_array(file_, {name}, shape, "a model in the layout of SMPL");
  }
  [[noreturn]] void fail(const std::string& problem) const {
    throw InputError(file_.path().string() + ": " + problem);
  }

  NpzFile file_;
  Mat3 axes_;
  std::int64_t count_ = 0;
};

constexpr const char* motion_kind = "a motion in the layout of AMASS";

}  // namespace

Rig read_smpl(const std::filesystem::path& path, const Mat3& axes, std::span<const double> shape,
              bool may_cut) {
  ModelReader reader(path, axes);
  reader.read_surface(shape, may_cut);
  reader.read_skeleton();
  reader.read_correctives();
  return std::move(reader.rig);
}

std::vector<double> read_amass_shape(const std::filesystem::path& path) {
  const NpzFile file(path);
  return file.find({"betas"}) ? require_array(file, {"betas"}, {any_length}, motion_kind).values
                              : std::vector<double>();
}

std::string play_amass(const std::filesystem::path& path, const Mat3& axes, const Mat3& world,
                       Rig& rig) {
  const NpzFile file(path);
  const Numbers poses = require_array(file, {"poses"}, {any_length, any_length}, motion_kind);
  const std::int64_t frames = poses.shape[0];
  const auto width = static_cast<std::size_t>(poses.shape[1]), joints = rig.joints.size();
  if (width != 3 * joints && !(width % 3 == 0 && is_of_family(width / 3) && is_of_family(joints)))
    throw InputError(
        fmt::format("{}: 'poses' has {} numbers a frame, and the model's {} joints need {}; give a "
                    "motion for this skeleton",
                    path.string(), width, joints, 3 * joints));
  if (frames * std::ssize(rig.joints) > most_joint_frames)
    throw InputError(path.string() +
                     ": frames times joints are over the limit of 2e7; cut the motion");
  const Numbers path_of_root = require_array(file, {"trans"}, {frames, 3}, motion_kind);
  std::optional<NpyArray> given_rate = file.find({"mocap_framerate", "mocap_frame_rate"});
  const std::vector<double> rate = given_rate ? given_rate->read_all() : std::vector<double>();
  if (rate.size() != 1 || !(rate[0] >= 1e-3 && rate[0] <= 1e6))
    throw InputError(path.string() +
                     ": give 'mocap_framerate' as one number of frames a second, such as 120");

  const Quaternion to_rig = turn_of(1 / norm(axes[0]) * axes);
  const Vec3 root = rig.joints[0].bind.shift;
  std::vector<double> times;
  std::vector<Stance> stances;
  for (std::size_t frame = 0; std::cmp_less(frame, frames); ++frame) {
    times.push_back(static_cast<double>(frame) / rate[0]);
    Stance& stance = stances.emplace_back(
        Stance{std::vector<Quaternion>(joints),
               world * (to_rig.conjugate()(root) + path_of_root.vector(3 * frame)) - root});
    for (std::size_t j = 0; j < (width == 3 * joints ? joints : body_joints.size()); ++j)
      stance.turns[j] = (j == 0 ? turn_of(world) : to_rig) *
                        turn_by(poses.vector(frame * width + 3 * j)) * to_rig.conjugate();
  }
  set_clip(rig, times, stances);
  return fmt::format(
      "{}: {} frames over {:.4g} s{}", printable(path.filename().string()), frames, times.back(),
      width == 3 * joints
          ? ""
          : "; it is for another model of the family, so the hands and the face keep still");
}

}  // namespace weft
