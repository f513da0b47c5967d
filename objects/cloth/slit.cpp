#include <fmt/format.h>

#include <set>

#include "framework/parallel/exchange.hpp"
#include "objects/cloth/mesh_edit.hpp"

namespace weft {
namespace {

// A lip's vertex goes this share of the way to the centres of its triangles.
constexpr double kerf = 0.05;

using Edge = std::pair<VertexId, VertexId>;
using Corners = std::array<Vec3, 3>;

/// A triangle with a corner on the path.
struct Flank {
  TriangleRecord record;
  /// As `Vertex::rest`, as `Model::start`, and now.
  Corners unplaced, start, x;

  int corner(VertexId v) const {
    return static_cast<int>(std::ranges::find(record.vertices, v) - record.vertices.begin());
  }
  bool has(VertexId v) const { return corner(v) < 3; }
};

/// The triangles at a vertex that hang together once the path is cut.
using Fan = std::vector<const Flank*>;

/// Collective. On every rank, in order.
std::vector<Flank> flanks_of(const Model& model, const State& state, const Object& object,
                             const std::set<VertexId>& path) {
  std::vector<Flank> flanks;
  for (const Triangle& triangle : model.mesh.triangles) {
    if (&model.object_of(triangle.vertices[0]) != &object || !model.mesh.counts(triangle)) continue;
    Flank flank{{triangle.id - object.first_element,
                 {},
                 triangle.rest,
                 triangle.uv,
                 triangle.panel,
                 triangle.groups},
                {},
                {},
                {}};
    for (int k = 0; const LocalIndex v : triangle.vertices) {
      flank.record.vertices[k] = model.mesh.vertices[v].id - object.first_vertex;
      flank.unplaced[k] = model.mesh.vertices[v].rest;
      flank.start[k] = model.start(v);
      flank.x[k++] = state.x[v];
    }
    if (std::ranges::any_of(flank.record.vertices, [&](VertexId v) { return path.contains(v); }))
      flanks.push_back(flank);
  }
  flanks = all_gather(model.comm, std::move(flanks));
  std::ranges::sort(flanks, {}, [](const Flank& flank) { return flank.record.id; });
  return flanks;
}

std::vector<Fan> split_fan(VertexId hub, Fan left, const std::set<Edge>& cuts) {
  std::vector<Fan> fans;
  while (!left.empty()) {
    Fan& fan = fans.emplace_back(1, left.front());
    left.erase(left.begin());
    for (std::size_t k = 0; k < fan.size(); ++k) {
      const auto rest = std::ranges::stable_partition(left, [&](const Flank* other) {
        return std::ranges::none_of(fan[k]->record.vertices, [&](VertexId v) {
          return v != hub && other->has(v) && !cuts.contains(std::minmax(hub, v));
        });
      });
      fan.insert(fan.end(), rest.begin(), rest.end());
      left.erase(rest.begin(), rest.end());
    }
  }
  return fans;
}

template <class CornersOf>
Vec3 trimmed(VertexId hub, const Fan& fan, CornersOf corners_of) {
  Vec3 centre;
  for (const Flank* flank : fan) {
    for (const Vec3& corner : std::invoke(corners_of, *flank))
      centre += corner / (3 * static_cast<double>(fan.size()));
  }
  const Vec3 point = std::invoke(corners_of, *fan.front())[fan.front()->corner(hub)];
  return point + kerf * (centre - point);
}

/// Only triangles of one panel have their rest shapes in one place.
Vec3 trimmed_rest(VertexId hub, Fan fan, const Flank& flank) {
  std::erase_if(fan, [&](const Flank* other) {
    return other->record.rest[other->corner(hub)] != flank.record.rest[flank.corner(hub)];
  });
  return trimmed(hub, fan, [](const Flank& each) { return each.record.rest; });
}

}  // namespace

MeshEdit slit(const Model& model, const State& state, int object, std::span<const VertexId> path) {
  const std::vector<Flank> flanks =
      flanks_of(model, state, model.objects[object], {path.begin(), path.end()});
  std::map<VertexId, Fan> around;
  for (const VertexId v : path) around[v];
  for (const Flank& flank : flanks) {
    for (const VertexId v : flank.record.vertices) {
      if (around.contains(v)) around[v].push_back(&flank);
    }
  }
  std::set<Edge> cuts;
  for (std::size_t k = 1; k < path.size(); ++k) {
    if (path[k - 1] == path[k] || std::ranges::none_of(around[path[k]], [&](const Flank* flank) {
          return flank->has(path[k - 1]);
        }))
      throw Refusal(fmt::format(
          "no edge joins items {} and {} of the path; list each vertex on the way", k - 1, k));
    cuts.insert(std::minmax(path[k - 1], path[k]));
  }

  MeshEdit edit = no_edit(model, object);
  std::map<VertexId, Vec3> unplaced;
  std::map<TriangleId, TriangleRecord> changed;
  for (const auto& [hub, whole] : around) {
    const std::vector<Fan> fans = split_fan(hub, whole, cuts);
    if (fans.size() < 2) continue;
    for (const Fan& fan : fans) {
      const VertexId number = &fan == &fans.front() ? hub : edit.vertices.new_count++;
      if (number != hub && model.comm.is_root()) edit.vertices.terms.push_back({number, hub});
      unplaced[number] = trimmed(hub, fan, &Flank::unplaced);
      edit.placed[number] = {trimmed(hub, fan, &Flank::x), trimmed(hub, fan, &Flank::start)};
      for (const Flank* flank : fan) {
        TriangleRecord& record = changed.try_emplace(flank->record.id, flank->record).first->second;
        record.vertices[flank->corner(hub)] = number;
        record.rest[flank->corner(hub)] = trimmed_rest(hub, fan, *flank);
      }
    }
  }
  if (unplaced.empty())
    throw Refusal(
        "this path parts no vertex; make it two edges long, or begin it at a border and lead it "
        "inwards");

  MeshShare& mesh = edit.mesh;
  for (; mesh.vertex_count < edit.vertices.new_count; ++mesh.vertex_count) {
    if (model.comm.is_root()) mesh.vertices.push_back({mesh.vertex_count, {}});
  }
  for (Vertex& vertex : mesh.vertices) {
    if (unplaced.contains(vertex.id)) vertex.rest = unplaced[vertex.id];
  }
  for (TriangleRecord& triangle : mesh.triangles) {
    if (changed.contains(triangle.id)) triangle = changed[triangle.id];
  }

  return edit;
}

}  // namespace weft
