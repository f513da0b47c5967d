#include "objects/bodies/read_figure.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/core/registry.hpp"
#include "framework/geometry/mesh_search.hpp"
#include "io/meshes/read_mesh.hpp"
#include "io/scenes/mesh_source.hpp"
#include "io/scenes/placement.hpp"
#include "io/series/series.hpp"
#include "objects/bodies/figure.hpp"
#include "objects/bodies/files/bvh.hpp"
#include "objects/bodies/files/gltf_rig.hpp"
#include "objects/bodies/files/makehuman.hpp"
#include "objects/bodies/files/smpl.hpp"
#include "objects/bodies/read_anatomy.hpp"
#include "objects/bodies/read_clip.hpp"
#include "objects/bodies/rigs/auto_rig.hpp"
#include "objects/bodies/rigs/bones.hpp"
#include "objects/bodies/rigs/flesh_field.hpp"
#include "objects/bodies/rigs/mannequin.hpp"
#include "objects/bodies/rigs/start_pose.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

constexpr double most_sequence_points = 1e8;

Mesh converted(Mesh mesh, const Mat3& axes) {
  for (Vec3& point : mesh.points) point = axes * point;
  mesh.uv.clear();
  return mesh;
}

Animation read_sequence(const fs::path& path, double frame_rate, const Mat3& axes) {
  const std::unique_ptr<Series> series = open_series(path, frame_rate);
  Animation animation;
  animation.rig.mesh = converted(series->frame(0).cloth, axes);
  if (static_cast<double>(series->frame_count()) *
          static_cast<double>(animation.rig.mesh.points.size()) >
      most_sequence_points)
    throw InputError(fmt::format(
        "{}: frames times vertices are over the limit of {:g}; cut the sequence, or use a rig",
        path.string(), most_sequence_points));
  for (std::int64_t number = 0; number < series->frame_count(); ++number) {
    Mesh mesh = converted(series->frame(number).cloth, axes);
    // Exporters cut a quadrilateral along whichever diagonal is shorter in each frame.
    if (mesh.points.size() != animation.rig.mesh.points.size())
      throw InputError(fmt::format(
          "{}: frame {} has {} vertices, and frame 0 has {}; export every frame with the same ones",
          path.string(), number, mesh.points.size(), animation.rig.mesh.points.size()));
    animation.times.push_back(series->time(number) - series->time(0));
    animation.frames.push_back(std::move(mesh.points));
  }
  return animation;
}

/// Reads the key `start`: the body on which the garments were draped.
std::vector<Vec3> read_start(const fs::path& path, const Mat3& axes, const Mesh& body) {
  std::vector<Vec3> points = converted(read_mesh(path, MeshUse::surface), axes).points;
  if (points.size() != body.points.size())
    throw InputError(
        fmt::format("{}: this has {} vertices, and the body has {}; give the same body, in the "
                    "pose or the shape that the garments fit",
                    path.string(), points.size(), body.points.size()));
  return points;
}

std::vector<double> read_shape(const Setting& list) {
  std::vector<double> shape;
  for (const Setting& item : list.items()) shape.push_back(item.number(between(-1e3, 1e3)));
  return shape;
}

/// What a scene says of a rig. It is checked when the scene is read, and carried out when the rig
/// is needed.
class RigRecipe {
 public:
  RigRecipe(const Setting& table, const fs::path& folder)
      : path_(folder / table.at("rig").text()), folder_(folder), place_(table.at("rig").place()) {
    const std::string name = lower_case(table.at("rig").text());
    is_mannequin_ = name == "mannequin";
    is_gltf_ = name.ends_with(".gltf") || name.ends_with(".glb");
    is_model_ = name.ends_with(".npz");
    read_model_keys(table);
    // The mannequin has no file of its own, so its `up` can only be that of a captured clip.
    const bool is_up_of_clip = is_mannequin_ && has_captured_clip(table);
    clip_.emplace(table, folder, is_up_of_clip ? read_up_axis(table, "up") : std::nullopt);
    if (is_mannequin_ && !is_up_of_clip) refuse_mesh_keys(table);
    if (is_up_of_clip && read_unit(table) != 1)
      table.at("units").fail("a clip is scaled to the rig, whatever its units; remove this");
    const bool is_built = name == "anatomy";
    axes_ = is_up_of_clip ? Mat3::identity() : read_axes(table, is_gltf_ || is_model_ ? "y" : "z");
    if (is_built) {
      table.at("joint");
      cell_ = norm(axes_[0]) * table.get("cell", 0.008 / norm(axes_[0])).number(between(1e-6, 1e6));
    } else if (const std::optional<Setting> cell = table.find("cell")) {
      cell->fail(R"(this rig has its own mesh; remove this, or set rig to "anatomy")");
    }
    read_skeleton_keys(table);
    read_clip_keys(table);
    anatomy_.emplace(table, axes_);
    for (const Setting& sculpt : table.tables("sculpt")) {
      sculpt.allow({"mesh", "turn"});
      sculpts_.emplace_back(folder / sculpt.at("mesh").text(), read_posture(sculpt));
    }
    for (const auto& [key, limb] : {std::pair{"arms", Limb::arm}, {"legs", Limb::leg}}) {
      for (const Setting& joint : table.get(key, Words{}).items())
        limbs_.emplace_back(JointName{joint.text(), joint.place()}, limb);
    }
  }

  Animation operator()() const {
    Rig rig = read_body();
    if (cell_ == 0) doubt_units(place_, extent_of(rig.mesh), norm(axes_[0]));
    edit_anatomy(rig) = anatomy_->of(rig);
    if (cell_ > 0) grow_skin(rig, cell_);
    if (!weights_.empty()) read_weights(weights_, rig);
    for (const auto& [name, limb] : limbs_) rig.joints[name.joint_in(rig)].limb = limb;
    tag_limbs(rig);
    if (!times_.empty()) {
      std::vector<Stance> stances(postures_.size());
      std::ranges::transform(postures_, stances.begin(),
                             [&](const Posture& posture) { return posture.of(rig); });
      set_clip(rig, times_, stances);
    }
    Words remarks = clip_->play(rig, axes_);
    if (!start_.empty()) start_from(rig, read_start(start_, axes_, rig.mesh));
    if (start_shape_) start_from(rig, read_smpl(path_, axes_, *start_shape_).mesh.points);
    for (const auto& [file, posture] : sculpts_) {
      rig.sculpts.push_back(
          {posture.of(rig), converted(read_mesh(file, MeshUse::surface), axes_).points});
      if (rig.sculpts.back().points.size() != rig.mesh.points.size())
        throw InputError(
            fmt::format("{}: this has {} vertices, and the rig has {}; sculpt an export of the rig",
                        file.string(), rig.sculpts.back().points.size(), rig.mesh.points.size()));
    }
    return {.rig = std::move(rig), .remarks = std::move(remarks)};
  }

 private:
  struct Posture {
    std::vector<std::pair<JointName, Quaternion>> turns;
    Vec3 shift;

    Stance of(const Rig& rig) const {
      Stance stance{std::vector<Quaternion>(rig.joints.size()), shift};
      for (const auto& [name, turn] : turns)
        stance.turns[name.joint_in(rig)] = turn * stance.turns[name.joint_in(rig)];
      return stance;
    }
  };

  static Posture read_posture(const Setting& table) {
    Posture posture;
    for (const Setting& turn : table.tables("turn")) {
      turn.allow({"joint", "axis", "degrees"});
      posture.turns.emplace_back(JointName{turn.at("joint").text(), turn.at("joint").place()},
                                 turn_by(radians(turn.at("degrees").number(between(-180, 180))) *
                                         turn.at("axis").direction()));
    }
    return posture;
  }

  void read_model_keys(const Setting& table) {
    if (const std::optional<Setting> shape = table.find("shape")) shape_ = read_shape(*shape);
    if (const std::optional<Setting> start = table.find("start")) {
      if (start->value().kind == Value::Kind::array) {
        start_shape_ = read_shape(*start);
      } else {
        start_ = folder_ / start->text();
      }
    }
    if (!is_model_ && (shape_ || start_shape_))
      table.at(shape_ ? "shape" : "start")
          .fail("shape coefficients apply to an .npz model only; remove this");
    if (!is_model_ && has_pose_clip(table))
      table.at("clip").fail(
          "these poses are for the skeleton of an SMPL-family model; set rig to its .npz file, or "
          "give a .bvh clip");
    takes_actors_shape_ = !shape_ && has_pose_clip(table);
  }

  void read_skeleton_keys(const Setting& table) {
    if (const std::optional<Setting> weights = table.find("weights"))
      weights_ = folder_ / weights->text();
    if (is_gltf_ || is_mannequin_ || is_model_) {
      for (const char* key : {"joint", "skeleton", "landmarks"}) {
        if (const std::optional<Setting> given = table.find(key))
          given->fail("this rig has its own skeleton; remove this");
      }
      return;
    }
    is_bare_ = !table.find("joint") && !table.find("skeleton");
    if (is_bare_ && has_captured_clip(table)) return;
    if (is_bare_)
      table.at("rig").fail(
          "give a .gltf, .glb or .npz file, \"mannequin\", or a mesh with a .bvh clip, "
          "[[obstacle.joint]] tables or a skeleton");
    if (table.one_of({"joint", "skeleton"}) == "skeleton") {
      skeleton_ = folder_ / table.at("skeleton").text();
      landmarks_ = folder_ / table.get("landmarks", table.at("rig").text()).text();
    }
    for (const Setting& joint : table.tables("joint")) {
      joint.allow({"name", "parent", "at", "tip", "radius"});
      if (joints_.find_joint(joint.at("name").text()) >= 0)
        joint.at("name").fail("another joint has this name; choose a new one");
      const std::optional<Setting> parent = joint.find("parent");
      const Vec3 at = axes_ * joint.at("at").vector();
      joints_.add_joint(joint.at("name").text(),
                        parent ? JointName{parent->text(), parent->place()}.joint_in(joints_) : -1,
                        at);
      if (const std::optional<Setting> tip = joint.find("tip"))
        joints_.joints.back().tip = axes_ * tip->vector() - at;
    }
    if (skeleton_.empty() && joints_.joints.empty())
      table.at("joint").fail("this list is empty; add a joint");
  }

  void read_clip_keys(const Setting& table) {
    for (const Setting& pose : table.tables("pose")) {
      pose.allow({"time", "turn", "translate"});
      times_.push_back(pose.at("time").number(times_.empty() ? at_least(0) : above(times_.back())));
      postures_.emplace_back(read_posture(pose)).shift = pose.get("translate", Vec3{}).vector();
    }
    if (!times_.empty() && times_.front() > 0) {
      times_.insert(times_.begin(), 0);
      postures_.emplace(postures_.begin());
    }
    const std::optional<Setting> clip = table.find("clip");
    if (clip && !times_.empty()) clip->fail("the poses are the clip; remove this, or them");
    const std::string name =
        !clip
            ? ""
            : (clip->value().kind == Value::Kind::integer ? to_text(clip->value()) : clip->text());
    if (clip_->file().empty() && lower_case(name) != "none" && times_.empty()) {
      if (clip && !is_gltf_ && (!is_mannequin_ || lower_case(name) != "walk"))
        clip->fail(is_mannequin_ ? R"(give "walk", "none" or a .bvh file)"
                                 : R"(give "none" or a .bvh file)");
      own_clip_ = name;
    }
  }

  Rig read_body() const {
    Rig rig = joints_;
    if (is_mannequin_) {
      rig = mannequin();
      if (own_clip_) add_walk(rig);
    } else if (is_gltf_) {
      rig = read_gltf_rig(path_, axes_, own_clip_);
    } else if (is_model_) {
      rig = read_smpl(path_, axes_,
                      takes_actors_shape_ ? read_amass_shape(clip_->file())
                                          : shape_.value_or(std::vector<double>()),
                      takes_actors_shape_);
    } else if (is_bare_) {
      rig = rig_for_skeleton(converted(read_mesh(path_, MeshUse::surface), axes_),
                             JointTree(read_bvh(clip_->file()).joints));
    } else if (cell_ == 0) {
      rig.mesh = converted(read_mesh(path_, MeshUse::surface), axes_);
      if (!skeleton_.empty()) read_skeleton(skeleton_, landmarks_, axes_, rig);
    }
    return rig;
  }

  fs::path path_, folder_, skeleton_, landmarks_, weights_, start_;
  std::string place_;
  bool is_mannequin_ = false, is_gltf_ = false, is_model_ = false, is_bare_ = false,
       takes_actors_shape_ = false;
  std::optional<std::vector<double>> shape_, start_shape_;
  Mat3 axes_;
  Rig joints_;
  std::optional<AnatomyRecipe> anatomy_;
  /// Of the skin that is made over the anatomy, if it is.
  double cell_ = 0;
  std::optional<std::string> own_clip_;
  std::optional<ClipRecipe> clip_;
  std::vector<double> times_;
  std::vector<Posture> postures_;
  std::vector<std::pair<fs::path, Posture>> sculpts_;
  std::vector<std::pair<JointName, Limb>> limbs_;
};

}  // namespace

Words figure_keys(const std::string& kind) {
  if (kind == "sequence") return {"lead_in", "yields", "flesh", "frame_rate", "start"};
  return {"lead_in",  "yields",     "flesh",     "skin",    "clip", "loop",    "names",
          "joint",    "skeleton",   "landmarks", "weights", "pose", "sculpt",  "arms",
          "legs",     "muscle",     "pad",       "fat",     "cell", "clip_up", "clip_start",
          "clip_end", "clip_speed", "shape",     "start"};
}

std::shared_ptr<const DeformingSource> read_figure(const Setting& table, const std::string& kind,
                                                   const fs::path& folder) {
  const auto figure = std::make_shared<FigureSpec>();
  figure->lead_in = table.get("lead_in", table.find("start") ? 1.0 : 0.0)
                        .number(table.find("start") ? above(0) : at_least(0));
  if (kind == "rig") {
    figure->read = RigRecipe(table, folder);
    figure->skin = choose_plugin_in<Skin>(
        table, table.find("muscle") || table.find("pad") ? "implicit" : "linear");
    return figure;
  }
  figure->read = [path = folder / table.at(kind).text(),
                  rate = table.get("frame_rate", 25.0).number(between(1e-6, 1e9)),
                  axes = read_axes(table, "z"), place = table.at(kind).place(),
                  start = table.find("start") ? folder / table.at("start").text() : "",
                  lead_in = figure->lead_in] {
    Animation animation = read_sequence(path, rate, axes);
    if (!start.empty()) {
      animation.frames.insert(animation.frames.begin(),
                              read_start(start, axes, animation.rig.mesh));
      animation.times.insert(animation.times.begin(), -lead_in);
    }
    doubt_units(place, extent_of(animation.rig.mesh), norm(axes[0]));
    return animation;
  };
  return figure;
}

}  // namespace weft
