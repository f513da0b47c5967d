#include "studio/engine/live_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "framework/geometry/mesh_search.hpp"
#include "framework/geometry/shapes.hpp"
#include "framework/model/obstacle_meshes.hpp"
#include "framework/model/rest_frame.hpp"
#include "framework/model/routes.hpp"

namespace weft {
namespace {

constexpr VertexId most_live_vertices = 1000000;

/// Collective. Returns `value_of` for all vertices that are simulated, in order, on the first rank.
template <class ValueOf>
auto at_vertices(const Model& model, ValueOf value_of) {
  auto block = vertex_route(model, Held::own).collect(value_of);
  auto all = deliver(model.comm, Mail<typename decltype(block)::value_type>{{0, std::move(block)}});
  if (model.comm.is_root()) all.resize(model.simulated_vertex_count);
  return all;
}

/// Collective. Like `at_vertices`, for the triangles of the cloth.
template <class ValueOf>
auto at_triangles(const Model& model, ValueOf value_of) {
  auto block = triangle_route(model, Held::cloth).collect([&](LocalIndex t) {
    return value_of(model.mesh.triangles[t]);
  });
  return deliver(model.comm, Mail<typename decltype(block)::value_type>{{0, std::move(block)}});
}

template <std::size_t Size>
auto ids_of(const Model& model, const std::array<LocalIndex, Size>& vertices) {
  std::array<std::int32_t, Size> ids{};
  for (std::size_t k = 0; k < Size; ++k)
    ids[k] = static_cast<std::int32_t>(model.mesh.vertices[vertices[k]].id);
  return ids;
}

/// Collective. The segments of hair and its like, and the points of objects that have no more.
std::vector<std::int32_t> live_segments(const Model& model) {
  std::vector<std::int32_t> ends;
  for (const Segment& segment : model.mesh.segments) {
    if (model.mesh.counts(segment))
      std::ranges::copy(ids_of(model, segment.vertices), std::back_inserter(ends));
  }
  for (LocalIndex v = 0; v < model.owned_vertex_count(); ++v) {
    if (model.object_of(v).has_matter() && model.object_of(v).shape != Object::Shape::segments)
      std::ranges::copy(ids_of(model, std::array{v, v}), std::back_inserter(ends));
  }
  return deliver(model.comm, Mail<std::int32_t>{{0, std::move(ends)}});
}

/// Sewing leaves some objects out of its model, so their places in the scene are found by name.
template <class Spec>
int place_among(const std::vector<Spec>& specs, const ObjectSpec& wanted) {
  return static_cast<int>(std::ranges::find(specs, wanted.name, &Spec::name) - specs.begin());
}

/// Adds each object with its look, and then a look for each panel. It returns, for each object, the
/// look of its first panel.
std::vector<std::int32_t> add_objects(const Model& model, const Scene& scene, ShownShape& shape) {
  std::vector<Object> objects = model.objects;
  for (Object& object : objects) {
    if (object.is_cloth()) object.spec = place_among(scene.cloths, object.spec_in(model.scene));
    const std::vector<int> peers = scene.others_of(object.kind);
    const auto table =
        object.has_matter() ? std::ranges::find(peers, object.spec) - peers.begin() : object.spec;
    const auto& look = object.spec_in(scene).look;
    shape.add_look(look ? *look : Look{},
                   usual_colour_of(object.kind, object.is_cloth() && !object.materials.empty()
                                                    ? object.spec
                                                    : shape.objects.size()));
    shape.objects.push_back({{"name", object.name},
                             {"kind", object.kind},
                             {"table", table},
                             {"isPlane", object.shape == Object::Shape::plane}});
  }
  std::vector<std::int32_t> first_looks;
  for (const Object& object : objects) {
    first_looks.push_back(static_cast<std::int32_t>(shape.looks.size()));
    if (!object.is_cloth()) continue;
    const ClothSpec& cloth = scene.cloths[object.spec];
    for (const PanelSpec& panel : cloth.panels) {
      const auto& look = panel.look ? panel.look : cloth.look;
      shape.add_look(look ? *look : Look{}, usual_colour(object.spec));
    }
  }
  return first_looks;
}

std::vector<float> live_field(const Model& model, const State& state, const std::string& name,
                              const Mesh& obstacles) {
  const VertexField& x = state.x;
  if (name == "stretch")
    return at_triangles(model, [&](const Triangle& triangle) {
      const auto [a, b, c] = triangle.vertices;
      return static_cast<float>(stretches_of(model, triangle, state.time, {x[a], x[b], x[c]}).x);
    });
  if (name == "velocity")
    return at_vertices(model, [&](LocalIndex v) { return static_cast<float>(norm(state.v[v])); });
  if (name != "ease") return {};
  const MeshSearch body(obstacles);
  MeshSearch::Found last;
  return at_vertices(model, [&](LocalIndex v) {
    if (model.is_obstacle(v)) return 0.0F;
    last = body.closest(x[v], HUGE_VAL, last.place.triangle);
    return static_cast<float>(last.distance);
  });
}

}  // namespace

LiveView::LiveView(const Model& model, const State& state, std::string key) : key_(std::move(key)) {
  if (model.simulated_vertex_count > most_live_vertices)
    throw Refusal(
        fmt::format("{}: the studio simulates up to {} vertices, and this has {}; use a coarser "
                    "mesh, or 'weft run', and open the run here",
                    model.scene.file, most_live_vertices, model.simulated_vertex_count));
  const Box around = cloth_extent(model, state);
  for (std::int32_t k = 0; k < std::ssize(model.objects); ++k) {
    if (model.objects[k].is_obstacle())
      obstacles_[k] = display_mesh(model, model.objects[k], around);
  }
}

Message LiveView::shape(const Model& model, const Scene& scene) const {
  ShownShape shape;
  const std::vector<std::int32_t> first_looks = add_objects(model, scene, shape);
  shape.object = at_vertices(model, [&](LocalIndex v) { return model.mesh.vertices[v].object; });
  shape.segments = live_segments(model);
  struct Drawn {
    std::array<std::int32_t, 3> corners;
    std::int32_t look, panel;
    std::array<Vec2, 3> uv;
    std::array<Vec3, 3> rest;
  };
  std::vector<std::int32_t> panels;
  std::vector<float> flat;
  for (const Drawn& drawn : at_triangles(model, [&](const Triangle& t) {
         const std::int32_t object = model.mesh.vertices[t.vertices[0]].object;
         const bool has_panels = !model.objects[object].materials.empty();
         return Drawn{ids_of(model, t.vertices),
                      has_panels ? first_looks[object] + t.panel : object,
                      has_panels ? t.panel : -1, t.uv, t.rest};
       })) {
    std::ranges::copy(drawn.corners, std::back_inserter(shape.triangles));
    shape.look.push_back(drawn.look);
    panels.push_back(drawn.panel);
    for (int k = 0; k < 3; ++k) {
      shape.uv.insert(shape.uv.end(),
                      {static_cast<float>(drawn.uv[k].x), static_cast<float>(drawn.uv[k].y)});
      flat.insert(flat.end(),
                  {static_cast<float>(drawn.rest[k].x), static_cast<float>(drawn.rest[k].y)});
    }
  }
  for (const auto& [object, mesh] : obstacles_)
    shape.append(mesh, std::vector(mesh.points.size(), object));

  Message result = shape.message(key_);
  result.add("panel", panels);
  result.add("flat", flat);
  result.add("start", at_vertices(model, [&](LocalIndex v) { return model.start(v); }));
  result.add("pin", at_vertices(model, [&](LocalIndex v) {
               return model.pin_of(v) < 0 ? -1 : model.pin_of(v) - model.object_of(v).first_pin;
             }));
  return result;
}

Message LiveView::frame(const Model& model, const State& state, const std::string& field) const {
  std::vector<Vec3> points = at_vertices(model, [&](LocalIndex v) { return state.x[v]; });
  Mesh bodies;
  for (const auto& [object, displayed] : obstacles_) {
    const Mesh now{present_points(model, model.objects[object], displayed, state.time, state.x),
                   displayed.triangles,
                   {}};
    points.insert(points.end(), now.points.begin(), now.points.end());
    if (field == "ease" && model.objects[object].shape != Object::Shape::plane) append(bodies, now);
  }
  Message result({{"kind", "frame"}, {"key", key_}, {"time", state.time}, {"fieldName", field}});
  result.add("points", points);
  result.add("field", live_field(model, state, field, bodies));
  return result;
}

}  // namespace weft
