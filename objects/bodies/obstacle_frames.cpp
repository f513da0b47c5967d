#include "objects/bodies/obstacle_frames.hpp"

#include "framework/geometry/shapes.hpp"
#include "framework/model/obstacle_meshes.hpp"
#include "objects/bodies/figure.hpp"

namespace weft {

ObstacleFrames::ObstacleFrames(const Model& model, const SeriesTarget& target)
    : kept_(target.kept) {
  const Box cloth = cloth_extent(model, initial_state(model));
  for (std::int32_t index = 0; index < std::ssize(model.objects); ++index) {
    if (!model.objects[index].is_obstacle()) continue;
    append(rest_,
           shapes_.emplace_back(index, display_mesh(model, model.objects[index], cloth)).second);
    object_.resize(rest_.points.size(), index);
  }
  on_root(model.comm, [&] {
    if (!object_.empty())
      writer_ = std::make_unique<SeriesWriter>(
          Comm::self(), target.folder / "obstacles",
          SeriesPlan{target.frames_to_come, model.scene.output.single_precision});
  });
}

void ObstacleFrames::on_frame(const Frame& frame) {
  with_part(frame, [&](const FramePart& part) { writer_->append(frame.state.time, part); });
}

void ObstacleFrames::on_resume(const Frame& state) {
  with_part(state, [&](const FramePart& part) { writer_->go_back(kept_, part); });
}

void ObstacleFrames::with_part(const Frame& frame,
                               const std::function<void(const FramePart&)>& use) const {
  const Model& model = frame.model;
  const double time = frame.state.time, earlier = std::max(0.0, time - model.scene.time.step);
  std::vector<Vec3> points, velocity, forces;
  std::vector<double> deviation;
  bool still = true;
  for (const auto& [index, shape] : shapes_) {
    const Object& object = model.objects[index];
    still &= model.is_still(object);
    if (object.is_free()) {
      std::ranges::copy(carried_points(model, object, shape, frame.state.x),
                        std::back_inserter(points));
      std::ranges::copy(carried_points(model, object, shape, frame.state.v),
                        std::back_inserter(velocity));
      deviation.resize(points.size());
      continue;
    }
    const std::vector<Vec3> wanted = wanted_points(model, object, shape, time),
                            before = wanted_points(model, object, shape, earlier);
    const std::vector<Vec3> x =
        object.yields() ? whole_field(model, object, frame.state.x) : wanted;
    for (const Vec3& force : figure_of(object) != nullptr
                                 ? figure_of(object)->inner_forces(model.clock(time))
                                 : std::vector<Vec3>()) {
      forces.resize(std::max(forces.size(), points.size()));
      forces.push_back(model.carriage(object, time).linear * force);
    }
    for (std::size_t v = 0; v < x.size(); ++v) {
      points.push_back(x[v]);
      velocity.push_back(time > 0 ? (wanted[v] - before[v]) / (time - earlier) : Vec3{});
      deviation.push_back(norm(x[v] - wanted[v]));
    }
  }
  FramePart part{points,
                 rest_.triangles,
                 true,
                 still,
                 {field("object", object_, true), field("rest", rest_.points, true),
                  field("velocity", velocity, still)},
                 {}};
  if (!forces.empty()) {
    forces.resize(points.size());
    part.point_fields.push_back(field("inner_force", forces));
  }
  if (model.has_yielding()) part.point_fields.push_back(field("deviation", deviation));
  collectively(model.comm, [&] {
    if (writer_) use(part);
  });
}

}  // namespace weft
