#include "analysis/study/outside_job.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/study/outside_program.hpp"
#include "framework/model/obstacle_meshes.hpp"
#include "framework/model/rest_frame.hpp"
#include "framework/model/schedule.hpp"
#include "framework/model/state.hpp"
#include "io/files.hpp"
#include "io/json.hpp"
#include "io/meshes/write_obj.hpp"
#include "io/series/series.hpp"
#include "io/series/series_writer.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

/// The positions at a frame, if the cloth stays at its start and all that is driven moves.
VertexField driven_at(const Model& model, double time) {
  VertexField x = initial_state(model).x;
  model.set_targets(time, x);
  model.set_yielding_targets(time, x);
  return x;
}

Mesh cloth_at_start(const Model& model) {
  Mesh mesh{std::vector<Vec3>(model.cloth_vertex_count), {}, {}};
  const auto id = [&](LocalIndex v) { return model.mesh.vertices[v].id; };
  const State start = with_aliases_placed(model, initial_state(model));
  for (LocalIndex v = 0; v < model.owned_vertex_count(); ++v) {
    if (model.is_cloth(v)) mesh.points[id(v)] = start.x[v];
  }
  for (const Triangle& t : std::span(model.mesh.triangles).first(model.cloth_triangle_count))
    mesh.triangles.push_back({id(t.vertices[0]), id(t.vertices[1]), id(t.vertices[2])});
  return mesh;
}

Mesh obstacles_at(const Model& model, double time) {
  return obstacles_now(model, time, driven_at(model, time),
                       cloth_extent(model, initial_state(model)));
}

double frame_time(const Model& model, std::int64_t frame) {
  return static_cast<double>(frame) / model.scene.time.frame_rate;
}

}  // namespace

bool is_plain_drop(const Scene& scene) {
  const auto is_free = [](const ClothSpec& cloth) {
    return cloth.panels.empty() && cloth.pins.empty() && cloth.loads.empty() &&
           cloth.velocity == Vec3{};
  };
  const auto is_still = [](const ObstacleSpec& obstacle) {
    return obstacle.motion.is_still() && obstacle.deforming() == nullptr && obstacle.mass == 0;
  };
  return !scene.air && scene.drag == 0 && std::ranges::all_of(scene.cloths, is_free) &&
         std::ranges::all_of(scene.obstacles, is_still);
}

void write_outside_job(const Model& model, const fs::path& folder, int repeats) {
  const Scene& scene = model.scene;
  const Schedule schedule(scene.time);
  make_folder(folder / "frames");
  write_file(folder / "job.json",
             to_text(Json{{"step", schedule.step()},
                          {"steps", schedule.step_count()},
                          {"steps_per_frame", schedule.steps_per_frame()},
                          {"gravity", {scene.gravity.x, scene.gravity.y, scene.gravity.z}},
                          {"distance", scene.collision.range()},
                          {"is_plain_drop", is_plain_drop(scene)},
                          {"repeats", repeats},
                          {"scene", to_json(scene.resolved)}}));
  write_obj(folder / "cloth.obj", cloth_at_start(model));
  write_obj(folder / "obstacles.obj", obstacles_at(model, 0));

  const bool are_still = std::ranges::all_of(model.objects, [&](const Object& object) {
    return !object.is_obstacle() || object.is_free() || model.is_still(object);
  });
  if (!are_still) make_folder(folder / "obstacles");
  std::string pins = "frame,vertex,x,y,z\n";
  for (std::int64_t frame = 0; frame <= schedule.last_frame(); ++frame) {
    const double time = frame_time(model, frame);
    if (!are_still)
      write_obj(folder / fmt::format("obstacles/{}.obj", frame), obstacles_at(model, time));
    const VertexField x = driven_at(model, time);
    for (LocalIndex v = 0; v < model.owned_vertex_count(); ++v) {
      if (model.is_pinned(v))
        pins += fmt::format("{},{},{},{},{}\n", frame, model.mesh.vertices[v].id, x[v].x, x[v].y,
                            x[v].z);
    }
  }
  write_file(folder / "pins.csv", pins);
}

void store_outside_frames(const Model& model, const fs::path& folder, const fs::path& run) {
  const fs::path given = series_among(folder / "frames");
  const std::unique_ptr<Series> frames = open_series(given);
  const std::int64_t count = Schedule(model.scene.time).last_frame() + 1;
  if (frames->frame_count() != count)
    throw RunError(fmt::format("{}: this has {} frames; the program must write {}, with the start",
                               given.string(), frames->frame_count(), count));
  const Mesh start = cloth_at_start(model);
  SeriesWriter cloth(model.comm, run / "cloth", {count});
  std::optional<SeriesWriter> obstacles;
  if (!model.scene.obstacles.empty())
    obstacles.emplace(model.comm, run / "obstacles", SeriesPlan{count});
  for (std::int64_t k = 0; k < count; ++k) {
    const std::vector<Vec3> x = frames->frame(k).cloth.points;
    if (x.size() != start.points.size())
      throw RunError(
          fmt::format("{}: frame {} has {} vertices; the program must keep the {} of cloth.obj",
                      given.string(), k, x.size(), start.points.size()));
    const double time = frame_time(model, k);
    std::vector<Vec2> stretches(start.triangles.size());
    for (std::int64_t t = 0; t < std::ssize(stretches); ++t)
      stretches[t] =
          stretches_of(model, model.mesh.triangles[t], time, corners_of(start.triangles, x, t));
    if (obstacles) {
      const Mesh now = obstacles_at(model, time);
      obstacles->append(time, {now.points, now.triangles, true, false, {}, {}});
    }
    cloth.append(time, {x, start.triangles, true, false, {}, {field("stretch", stretches)}});
  }
}

}  // namespace weft
