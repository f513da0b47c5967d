#include "io/run/line_frames.hpp"

#include <algorithm>

#include "framework/hair/segment_frame.hpp"
#include "framework/parallel/id_route.hpp"

namespace weft {
namespace {

/// The values of `segment_field`, for `count` points from number `first` on.
std::vector<std::int32_t> segments_of(VertexId first, std::size_t count,
                                      std::span<const VertexId> ends) {
  std::vector<std::int32_t> numbers;
  for (auto v = static_cast<std::int32_t>(first); numbers.size() < 2 * count; ++v)
    numbers.insert(numbers.end(), {v, std::ranges::binary_search(ends, v + 1) ? v : v + 1});
  return numbers;
}

}  // namespace

void HairFrames::with_part(const Frame& frame, const Use& use) const {
  const Model& model = frame.model;
  if (model.hair_vertex_count == 0) return;
  const LocalMesh& mesh = model.mesh;
  // Each vertex's segment: the one that begins there, if any does.
  std::vector<LocalIndex> segment(model.first_obstacle_vertex(), no_index), held;
  for (LocalIndex t = 0; t < std::ssize(mesh.triangles); ++t) {
    if (mesh.triangles[t].is_segment())
      segment[mesh.triangles[t].vertices[0]] = segment[mesh.triangles[t].vertices[1]] = t;
  }
  for (LocalIndex v = 0; v < model.owned_count(); ++v) {
    if (segment[v] != no_index) held.push_back(v);
  }
  const IdRoute route(model.comm, model.hair_vertex_count, held,
                      [&](LocalIndex v) { return mesh.vertices[v].id - model.cloth_vertex_count; });
  const auto is_tip = [&](LocalIndex v) { return mesh.triangles[segment[v]].vertices[0] != v; };
  const VertexId first = Blocks(model.comm, model.hair_vertex_count).begin();
  std::vector<VertexId> ends;
  for (VertexId next = first + 1;
       const int tip : route.collect([&](LocalIndex v) { return is_tip(v) ? 1 : 0; })) {
    if (tip != 0) ends.push_back(next);
    ++next;
  }

  const auto points = route.collect([&](LocalIndex v) { return frame.state.x[v]; });
  const auto velocity = route.collect([&](LocalIndex v) { return frame.state.v[v]; });
  const auto force = route.collect([&](LocalIndex v) { return frame.contact_forces[v]; });
  const auto director = route.collect(
      [&](LocalIndex v) { return material_director(model, frame.state, segment[v]); });
  const auto rest = route.collect(
      [&](LocalIndex v) { return mesh.triangles[segment[v]].rest[is_tip(v) ? 1 : 0]; });
  const auto object = route.collect([&](LocalIndex v) { return mesh.vertices[v].object; });
  const auto parting =
      route.collect([&](LocalIndex v) { return mesh.triangles[segment[v]].panel; });
  const auto pinned = route.collect([&](LocalIndex v) { return model.is_driven(v) ? 1 : 0; });
  const std::vector<std::int32_t> segments = segments_of(first, points.size(), ends);
  use({points,
       {},
       true,
       false,
       {{segment_field, 2, std::span(segments), true},
        field("object", object, true),
        field("parting", parting, true),
        field("pinned", pinned, true),
        field("rest", rest, true),
        field("velocity", velocity),
        field("contact_force", force),
        field("director", director)},
       {},
       ends});
}

void ThreadFrames::with_part(const Frame& frame, const Use& use) const {
  if (frame.threads.count() == 0) return;
  const Lines mine = frame.model.comm.is_root() ? frame.threads : Lines{};
  const std::span<const VertexId> ends = std::span(mine.starts).subspan(1);
  const std::vector<std::int32_t> segments = segments_of(0, mine.points.size(), ends);
  use({mine.points, {}, true, false, {{segment_field, 2, std::span(segments), true}}, {}, ends});
}

}  // namespace weft
