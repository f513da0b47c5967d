#include "framework/model/edge_unknowns.hpp"

#include "framework/parallel/exchange.hpp"

namespace weft {
namespace {

struct EdgeUnknown {
  Vertex vertex;
  int owner;
  LocalIndex triangle;
  int side;
};

/// In order of id.
std::vector<EdgeUnknown> list_edges(const LocalMesh& mesh,
                                    const std::function<bool(const Triangle&)>& wanted) {
  std::vector<EdgeUnknown> edges;
  for (LocalIndex t = 0; t < std::ssize(mesh.triangles); ++t) {
    const Triangle& triangle = mesh.triangles[t];
    for (int k = 0; k < 3; ++k) {
      const bool has_one =
          triangle.is_segment()
              ? k == 0
              : triangle.neighbours[k] > t && wanted(mesh.triangles[triangle.neighbours[k]]);
      if (!has_one || !wanted(triangle)) continue;
      const LocalIndex lower =
          std::ranges::min({triangle.vertices[k], triangle.vertices[(k + 1) % 3]}, {},
                           [&](LocalIndex v) { return mesh.vertices[v].id; });
      edges.push_back({{first_edge_id + 3 * triangle.id + k, {}, mesh.vertices[lower].object},
                       mesh.addresses[lower].rank,
                       t,
                       k});
    }
  }
  return edges;
}

void link(LocalMesh& mesh, const EdgeUnknown& edge, LocalIndex index) {
  Triangle& triangle = mesh.triangles[edge.triangle];
  triangle.edges[edge.side] = index;
  if (triangle.is_segment()) return;
  Triangle& other = mesh.triangles[triangle.neighbours[edge.side]];
  other.edges[std::ranges::find(other.neighbours, edge.triangle) - other.neighbours.begin()] =
      index;
}

}  // namespace

void add_edge_unknowns(const Comm& comm, LocalMesh& mesh,
                       const std::function<bool(const Triangle&)>& wanted) {
  std::vector<Vertex> owned;
  std::vector<Address> owned_addresses;
  std::vector<EdgeUnknown> foreign;
  const LocalIndex first = mesh.owned_count;
  for (const EdgeUnknown& edge : list_edges(mesh, wanted)) {
    if (edge.owner != comm.rank()) {
      foreign.push_back(edge);
      continue;
    }
    link(mesh, edge, mesh.owned_count);
    owned.push_back(edge.vertex);
    owned_addresses.push_back({comm.rank(), mesh.owned_count++});
  }
  for (Triangle& triangle : mesh.triangles) {
    for (LocalIndex& v : triangle.vertices) v += v >= first ? mesh.owned_count - first : 0;
  }
  mesh.vertices.insert(mesh.vertices.begin() + first, owned.begin(), owned.end());
  mesh.addresses.insert(mesh.addresses.begin() + first, owned_addresses.begin(),
                        owned_addresses.end());

  const std::vector<Address> addresses = ask(
      comm, foreign, [](const EdgeUnknown& edge) { return edge.owner; },
      [&](const EdgeUnknown& edge) {
        return owned_addresses[std::ranges::lower_bound(owned, edge.vertex.id, {}, &Vertex::id) -
                               owned.begin()];
      });
  for (std::size_t k = 0; k < foreign.size(); ++k) {
    link(mesh, foreign[k], static_cast<LocalIndex>(mesh.vertices.size()));
    mesh.vertices.push_back(foreign[k].vertex);
    mesh.addresses.push_back(addresses[k]);
  }
  std::vector<Ghost> ghosts;
  for (LocalIndex v = mesh.owned_count; v < std::ssize(mesh.vertices); ++v)
    ghosts.push_back({v, mesh.addresses[v]});
  mesh.halo = Halo(comm, ghosts);
}

}  // namespace weft
