#include "io/run/cloth_frames.hpp"

#include <utility>

#include "framework/geometry/strain.hpp"
#include "framework/model/routes.hpp"

namespace weft {
namespace {

/// This rank's block of a frame.
class SortedFrame {
 public:
  /// Collective.
  SortedFrame(const Frame& frame, bool with_constants)
      : wanted_(frame.model.scene.output.fields), with_constants_(with_constants) {
    const Model& model = frame.model;
    const LocalMesh& mesh = model.mesh;
    const VertexField& x = frame.state.x;
    const IdRoute vertices = vertex_route(model, Held::own),
                  triangles = triangle_route(model, Held::own);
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
    on_points("rest", true, [&](LocalIndex v) { return mesh.vertices[v].rest; });
    on_points("velocity", false, [&](LocalIndex v) { return frame.state.v[v]; });
    on_points("contact_force", false, [&](LocalIndex v) { return frame.contact_forces[v]; });
    on_points("pressure", false, [&](LocalIndex v) {
      return model.mass[v] > 0
                 ? frame.pressing[v] * model.fabric_of(v).area_density() / (2 * model.mass[v])
                 : 0;
    });
    on_points("rank", false, [&](LocalIndex) { return model.comm.rank(); });
    add(part.cell_fields, "stretch", false, triangles, [&](LocalIndex t) {
      const auto [a, b, c] = mesh.triangles[t].vertices;
      return Deformation(RestFrame(mesh.triangles[t].rest), x[a], x[b], x[c]).stretches();
    });
  }

  FramePart part;

 private:
  template <class ValueOf>
  void add(std::vector<FrameField>& fields, const char* name, bool constant, const IdRoute& route,
           ValueOf value_of) {
    if (std::ranges::count(wanted_, name) == 0) return;
    const auto values = std::make_shared<std::vector<decltype(value_of(0))>>();
    if (with_constants_ || !constant) *values = route.collect(value_of);
    fields.push_back(field(name, *values, constant));
    values_.push_back(values);
  }

  const Words& wanted_;
  bool with_constants_;
  std::vector<Vec3> points_;
  std::vector<std::array<VertexId, 3>> corners_;
  std::vector<std::shared_ptr<void>> values_;
};

}  // namespace

void ClothFrames::on_frame(const Frame& frame) {
  writer_.append(frame.state.time, SortedFrame(frame, !std::exchange(has_constants_, true)).part);
}

void ClothFrames::on_resume(const Frame& state) {
  writer_.go_back(kept_, SortedFrame(state, true).part);
  has_constants_ = kept_ > 0;
}

}  // namespace weft
