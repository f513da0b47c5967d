#include "io/run/obstacle_frames.hpp"

#include "framework/geometry/shapes.hpp"

namespace weft {
namespace {

Mesh display_mesh(const Model& model, const Object& object, const Box& cloth) {
  const ObstacleSpec& spec = model.scene.obstacles[object.spec];
  if (const Capsule* capsule = std::get_if<Capsule>(&spec.shape))
    return capsule_mesh(capsule->from, capsule->to, capsule->radius);
  if (const Plane* plane = std::get_if<Plane>(&spec.shape)) {
    const Vec3 centre = (cloth.centre() - object.placement.shift) * object.placement.linear;
    return square_mesh(centre - dot(centre - plane->point, plane->normal) * plane->normal,
                       plane->normal, 2 * norm(cloth.size()));
  }
  return model.rest_mesh(object);
}

}  // namespace

ObstacleFrames::ObstacleFrames(const Model& model, const std::filesystem::path& folder,
                               const SeriesPlan& plan, std::int64_t kept)
    : kept_(kept) {
  const Box cloth = cloth_extent(model, initial_state(model));
  on_root(model.comm, [&] {
    for (std::int32_t index = 0; index < std::ssize(model.objects); ++index) {
      if (model.objects[index].kind == Object::Kind::cloth) continue;
      append(rest_, display_mesh(model, model.objects[index], cloth));
      object_.resize(rest_.points.size(), index);
    }
    if (!object_.empty())
      writer_ = std::make_unique<SeriesWriter>(Comm::self(), folder / "obstacles", plan);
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
  collectively(model.comm, [&] {
    if (!writer_) return;
    const double time = frame.state.time, earlier = std::max(0.0, time - model.scene.time.step);
    std::vector<Transform> now, before;
    bool still = true;
    for (const ObstacleSpec& spec : model.scene.obstacles) {
      now.push_back(spec.motion.at(time));
      before.push_back(spec.motion.at(earlier));
      still &= spec.motion.is_still();
    }
    std::vector<Vec3> points, velocity;
    for (std::size_t v = 0; v < object_.size(); ++v) {
      const Object& object = model.objects[object_[v]];
      const Vec3 placed = object.placement(rest_.points[v]);
      points.push_back(now[object.spec](placed));
      velocity.push_back(time > 0 ? (points.back() - before[object.spec](placed)) / (time - earlier)
                                  : Vec3{});
    }
    use({points,
         rest_.triangles,
         true,
         still,
         {field("object", object_, true), field("rest", rest_.points, true),
          field("velocity", velocity, still)},
         {}});
  });
}

}  // namespace weft
