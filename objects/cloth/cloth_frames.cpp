#include "objects/cloth/cloth_frames.hpp"

#include <utility>

#include "framework/geometry/mesh_search.hpp"
#include "framework/geometry/strain.hpp"
#include "framework/model/obstacle_meshes.hpp"
#include "framework/model/rest_frame.hpp"
#include "framework/model/routes.hpp"
#include "io/series/scene_looks.hpp"

namespace weft {
namespace {

bool has_garments(const Model& model) {
  return std::ranges::any_of(model.objects,
                             [](const Object& object) { return !object.materials.empty(); });
}

/// At a seam, from the lowest triangle.
std::vector<Vec3> rest_points(const Model& model) {
  std::vector<Vec3> rest(model.vertex_count());
  std::ranges::transform(model.mesh.vertices, rest.begin(), &Vertex::rest);
  for (auto triangle = model.mesh.triangles.rbegin(); triangle != model.mesh.triangles.rend();
       ++triangle) {
    for (int k = 0; k < 3; ++k) rest[triangle->vertices[k]] = triangle->rest[k];
  }
  return rest;
}

/// Collective. At owned vertices.
std::vector<double> vertex_pressures(const Frame& frame) {
  const Model& model = frame.model;
  std::vector<double> areas(model.vertex_count()), pressures(model.owned_count());
  for (const Triangle& triangle : model.mesh.triangles) {
    for (const LocalIndex v : triangle.vertices) areas[v] += triangle.rest_area() / 3;
  }
  for (LocalIndex v = 0; v < model.owned_count(); ++v) {
    if (model.is_cloth(v) && areas[v] > 0) pressures[v] = frame.pressing[v] / (2 * areas[v]);
  }
  copy_to_aliases(model, pressures, 1);
  return pressures;
}

/// This rank's block of a frame.
class SortedFrame {
 public:
  /// Collective.
  SortedFrame(const Frame& frame, bool with_constants, bool with_stitches)
      : wanted_(frame.model.scene.output.fields), with_constants_(with_constants) {
    const Model& model = frame.model;
    const LocalMesh& mesh = model.mesh;
    const VertexField& x = frame.state.x;
    const IdRoute vertices = vertex_route(model, Held::cloth),
                  triangles = triangle_route(model, Held::cloth);
    points_ = vertices.collect([&](LocalIndex v) { return x[v]; });
    if (with_constants) {
      corners_ = triangles.collect([&](LocalIndex t) {
        const auto [a, b, c] = mesh.triangles[t].vertices;
        return std::array{mesh.vertices[a].id, mesh.vertices[b].id, mesh.vertices[c].id};
      });
    }
    part = {points_, corners_, true, false, {}, {}};

    const auto on_points = [&](const char* name, bool constant, auto value_of) {
      add(part.point_fields, name, constant, vertices, value_of);
    };
    on_points("object", true, [&](LocalIndex v) { return mesh.vertices[v].object; });
    const std::vector<Vec3> rest = with_constants ? rest_points(model) : std::vector<Vec3>();
    on_points("rest", true, [&](LocalIndex v) { return rest[v]; });
    on_points("velocity", false, [&](LocalIndex v) { return frame.state.v[v]; });
    on_points("contact_force", false, [&](LocalIndex v) { return frame.contact_forces[v]; });
    const std::vector<double> pressures = vertex_pressures(frame);
    on_points("pressure", false, [&](LocalIndex v) { return pressures[v]; });
    on_points("rank", false, [&](LocalIndex) { return model.comm.rank(); });
    add(part.cell_fields, "stretch", false, triangles, [&](LocalIndex t) {
      const auto [a, b, c] = mesh.triangles[t].vertices;
      return stretches_of(model, mesh.triangles[t], frame.state.time, {x[a], x[b], x[c]});
    });
    if (std::ranges::count(wanted_, "ease") > 0) {
      const MeshSearch body(
          obstacles_now(model, frame.state.time, x, cloth_extent(model, frame.state)));
      MeshSearch::Found last;
      on_points("ease", false, [&](LocalIndex v) {
        last = body.closest(x[v], HUGE_VAL, last.place.triangle);
        return std::isfinite(last.distance) ? last.distance : 0;
      });
    }
    for (const auto& label : frame.labels) {
      wanted_.push_back(label.first);
      on_points(label.first.c_str(), true, [&](LocalIndex v) { return label.second[v]; });
    }
    // A garment's rest shape has no place for a vertex on a seam. Its first frame stands in for it,
    // which a new mesh does not have.
    if (is_adaptive(model.scene) && has_garments(model)) {
      wanted_.emplace_back("start");
      on_points("start", true, [&](LocalIndex v) { return model.start(v); });
    }
    if (with_stitches) {
      wanted_.emplace_back("stitched");
      const std::vector<VertexId> members = members_of(model.stitching.lasting);
      on_points("stitched", true, [&](LocalIndex v) {
        return std::ranges::binary_search(members, mesh.vertices[v].id) ? 1 : 0;
      });
    }
    add_surface_fields(model, triangles);
  }

  FramePart part;

 private:
  /// What a garment or a look cannot do without.
  void add_surface_fields(const Model& model, const IdRoute& route) {
    const SceneLooks looks(model);
    if (has_garments(model)) wanted_.insert(wanted_.end(), {"panel", "corner_rest"});
    if (looks.is_given) wanted_.insert(wanted_.end(), {"look", "uv"});
    const std::vector<Triangle>& all = model.mesh.triangles;
    add(part.cell_fields, "panel", true, route, [&](LocalIndex t) { return all[t].panel; });
    add(part.cell_fields, "corner_rest", true, route, [&](LocalIndex t) { return all[t].rest; });
    add(part.cell_fields, "look", true, route, [&](LocalIndex t) {
      return looks.number_of(model.mesh.vertices[all[t].vertices[0]].object, all[t].panel);
    });
    add(part.cell_fields, "uv", true, route, [&](LocalIndex t) { return all[t].uv; });
  }

  template <class ValueOf>
  void add(std::vector<FrameField>& fields, const char* name, bool constant, const IdRoute& route,
           ValueOf value_of) {
    if (std::ranges::count(wanted_, name) == 0) return;
    const auto values = std::make_shared<std::vector<decltype(value_of(0))>>();
    if (with_constants_ || !constant) *values = route.collect(value_of);
    fields.push_back(field(name, *values, constant));
    values_.push_back(values);
  }

  Words wanted_;
  bool with_constants_;
  std::vector<Vec3> points_;
  std::vector<std::array<VertexId, 3>> corners_;
  std::vector<std::shared_ptr<void>> values_;
};

}  // namespace

void ClothFrames::on_frame(const Frame& frame) {
  SortedFrame sorted(frame, !std::exchange(has_constants_, true), has_stitches_);
  if (std::exchange(is_mesh_new_, false)) {
    sorted.part.triangles_unchanged = false;
    for (FrameField& each : sorted.part.point_fields) each.unchanged = false;
    for (FrameField& each : sorted.part.cell_fields) each.unchanged = false;
  }
  writer_.append(frame.state.time, sorted.part);
}

void ClothFrames::on_resume(const Frame& state) {
  writer_.go_back(kept_, SortedFrame(state, true, has_stitches_).part);
  has_constants_ = kept_ > 0;
  // The mesh may have changed since the last frame that is kept.
  if (writer_.takes_any_mesh()) on_new_mesh();
}

}  // namespace weft
