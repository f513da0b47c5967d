#include "io/run/cloth_frames.hpp"

#include <utility>

#include "framework/geometry/strain.hpp"
#include "framework/parallel/blocks.hpp"
#include "framework/parallel/exchange.hpp"

namespace weft {
namespace {

/// Moves values from the ranks that hold them to the homes of their ids, in order.
class Sorter {
 public:
  /// `held` are the local indices of what this rank has to give, and `id_of` names each.
  template <class IdOf>
  Sorter(const Comm& comm, std::int64_t count, const std::vector<LocalIndex>& held, IdOf id_of)
      : comm_(comm), blocks_(comm, count) {
    Mail<std::int64_t> ids;
    for (const LocalIndex i : held) {
      ids[blocks_.home(id_of(i))].push_back(id_of(i));
      sent_[blocks_.home(id_of(i))].push_back(i);
    }
    arrivals_ = deliver(comm, std::move(ids));
  }

  template <class ValueOf>
  auto collect(ValueOf value_of) const {
    using Item = decltype(value_of(0));
    Mail<Item> mail;
    for (const auto& [rank, indices] : sent_) {
      std::vector<Item>& items = mail[rank];
      items.resize(indices.size());
      std::ranges::transform(indices, items.begin(), value_of);
    }
    const std::vector<Item> arrived = deliver(comm_, std::move(mail));
    std::vector<Item> ordered(blocks_.size());
    for (std::size_t k = 0; k < arrived.size(); ++k)
      ordered[arrivals_[k] - blocks_.begin()] = arrived[k];
    return ordered;
  }

 private:
  Comm comm_;
  Blocks blocks_;
  Mail<LocalIndex> sent_;
  std::vector<std::int64_t> arrivals_;
};

}  // namespace

void ClothFrames::on_frame(const Frame& frame) {
  const Model& model = frame.model;
  const LocalMesh& mesh = model.mesh;
  const VertexField& x = frame.state.x;
  std::vector<LocalIndex> owned, counted;
  for (LocalIndex v = 0; v < mesh.owned_count; ++v) {
    if (!mesh.vertices[v].is_edge()) owned.push_back(v);
  }
  for (LocalIndex t = 0; t < std::ssize(mesh.triangles); ++t) {
    if (mesh.counts(mesh.triangles[t])) counted.push_back(t);
  }
  const Sorter vertices(model.comm, model.cloth_vertex_count, owned,
                        [&](LocalIndex v) { return mesh.vertices[v].id; });
  const Sorter triangles(model.comm, model.cloth_triangle_count, counted,
                         [&](LocalIndex t) { return mesh.triangles[t].id; });

  const auto points = vertices.collect([&](LocalIndex v) { return x[v]; });
  const auto velocity = vertices.collect([&](LocalIndex v) { return frame.state.v[v]; });
  const auto force = vertices.collect([&](LocalIndex v) { return frame.contact_forces[v]; });
  const auto rank = vertices.collect([&](LocalIndex) { return model.comm.rank(); });
  const auto stretch = triangles.collect([&](LocalIndex t) {
    const auto [a, b, c] = mesh.triangles[t].vertices;
    return Deformation(RestFrame(mesh.triangles[t].rest), x[a], x[b], x[c]).stretches();
  });
  std::vector<std::int32_t> object;
  std::vector<Vec3> rest;
  std::vector<std::array<VertexId, 3>> corners;
  const bool unchanged = !std::exchange(first_, false);
  if (!unchanged) {
    object = vertices.collect([&](LocalIndex v) { return mesh.vertices[v].object; });
    rest = vertices.collect([&](LocalIndex v) { return mesh.vertices[v].rest; });
    corners = triangles.collect([&](LocalIndex t) {
      const auto [a, b, c] = mesh.triangles[t].vertices;
      return std::array{mesh.vertices[a].id, mesh.vertices[b].id, mesh.vertices[c].id};
    });
  }
  writer_.append(frame.state.time,
                 {points,
                  corners,
                  unchanged,
                  false,
                  {field("object", object, unchanged), field("rest", rest, unchanged),
                   field("velocity", velocity), field("contact_force", force), field("rank", rank)},
                  {field("stretch", stretch)}});
}

}  // namespace weft
