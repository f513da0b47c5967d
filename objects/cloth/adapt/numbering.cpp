#include "objects/cloth/adapt/numbering.hpp"

#include <algorithm>

#include "framework/model/routes.hpp"

namespace weft {
namespace {

/// A vertex of the new mesh, with the old ones that it is a weighted sum of, in order of id.
struct Descendant {
  Vertex vertex;
  std::array<VertexId, 3> sources{};
  Vec3 weights = {};
};

/// The rigid pin that holds a new vertex between pinned ones, or -1.
std::int32_t pin_for(const Model& model, const Object& cloth, std::uint32_t groups) {
  std::int32_t motion = -1;
  for (std::int32_t number = cloth.first_pin;
       const PinSpec& pin : cloth.spec_in(model.scene).pins) {
    if ((std::get<Group>(pin.selection.region).bits & groups) != 0 &&
        pin.period.covers(model.pin_time))
      motion = number;
    ++number;
  }
  return motion;
}

Descendant new_corner(const Model& model, const Piece& piece, int k) {
  const std::vector<Vertex>& old = model.mesh.vertices;
  std::array order{0, 1, 2};
  std::ranges::sort(order, {}, [&](int j) { return old[piece.base[j]].id; });
  Descendant corner{{piece.record.vertices[k], {}, old[piece.base[0]].object}};
  bool are_all_pinned = true;
  for (int count = 0; const int j : order) {
    const double weight = piece.weights[k][j];
    if (weight == 0) continue;
    corner.vertex.rest += weight * old[piece.base[j]].rest;
    corner.sources[count] = old[piece.base[j]].id;
    corner.weights[count++] = weight;
    are_all_pinned &= model.is_pinned(piece.base[j]);
  }
  if (are_all_pinned)
    corner.vertex.motion = pin_for(model, model.object_of(piece.base[0]), piece.record.groups[k]);
  return corner;
}

/// Collective. Returns the vertices whose present numbers are in this rank's block, in order.
std::vector<Descendant> descendants_at_home(const Model& model, std::span<const Piece> pieces,
                                            std::span<const std::uint8_t> removed,
                                            const Blocks& homes) {
  Mail<Descendant> mail;
  for (LocalIndex v = 0; v < model.owned_vertex_count(); ++v) {
    const Vertex& vertex = model.mesh.vertices[v];
    if (model.is_cloth(v) && removed[v] == 0)
      mail[homes.home(vertex.id)].push_back({vertex, {vertex.id}, {1, 0, 0}});
  }
  for (const Piece& piece : pieces) {
    for (int k = 0; k < 3; ++k) {
      if (const VertexId id = piece.record.vertices[k]; id >= model.cloth_vertex_count)
        mail[homes.home(id)].push_back(new_corner(model, piece, k));
    }
  }
  std::vector<Descendant> all = deliver(model.comm, std::move(mail));
  // The triangles at a new vertex may disagree about its pin, where a group ends.
  std::ranges::sort(all, {},
                    [](const Descendant& d) { return std::pair{d.vertex.id, -d.vertex.motion}; });
  all.erase(std::ranges::unique(all, {}, [](const Descendant& d) { return d.vertex.id; }).begin(),
            all.end());
  return all;
}

/// Collective. Fills in the vertices, and returns the new ids of this rank's block of numbers.
std::vector<VertexId> number_vertices(const Model& model, std::vector<Descendant> descendants,
                                      const Blocks& homes, Remeshing& change) {
  std::vector<std::int64_t> next(change.counts.size());
  for (const Descendant& each : descendants) ++next[each.vertex.object];
  std::vector<std::int64_t> totals = next;
  model.comm.sum_each(totals);
  for (std::size_t k = 0; k < next.size(); ++k) {
    next[k] = change.cloth.vertex_count + model.comm.sum_before(next[k]);
    change.cloth.vertex_count += change.counts[k][0] = totals[k];
  }
  change.vertices = {model.cloth_vertex_count, change.cloth.vertex_count};
  std::vector<VertexId> ids(homes.size(), -1);
  for (auto& [vertex, sources, weights] : descendants) {
    VertexId& id = ids[vertex.id - homes.begin()];
    vertex.id = id = next[vertex.object]++;
    change.cloth.vertices.push_back(vertex);
    for (int k = 0; k < 3 && weights[k] > 0; ++k)
      change.vertices.terms.push_back({id, sources[k], weights[k]});
  }
  return ids;
}

/// Collective. Returns the new id of each piece.
std::vector<TriangleId> triangle_ids(const Model& model, std::span<const Piece> pieces) {
  const Blocks homes(model.comm, model.cloth_triangle_count);
  Mail<TriangleId> mail;
  std::vector<TriangleId> bases;
  for (const Piece& piece : pieces)
    mail[homes.home(piece.record.id)].push_back(bases.emplace_back(piece.record.id));
  std::vector<TriangleId> firsts(homes.size());
  const std::vector<TriangleId> arrived = deliver(model.comm, std::move(mail));
  for (const TriangleId base : arrived) ++firsts[base - homes.begin()];
  std::exclusive_scan(firsts.begin(), firsts.end(), firsts.begin(),
                      model.comm.sum_before(std::ssize(arrived)));
  std::vector<TriangleId> ids = look_up(model.comm, homes, firsts, bases);
  for (std::size_t p = 1; p < ids.size(); ++p) {
    if (bases[p] == bases[p - 1]) ids[p] = ids[p - 1] + 1;
  }
  return ids;
}

/// A joined base (p, a, b) comes from the triangles (m, p, a) and (m, b, p).
void map_piece(const Piece& piece, TriangleId id, Remeshing& change) {
  const TriangleId base = piece.record.id;
  change.triangles.terms.push_back({id, base, piece.is_base_joined ? 0.5 : 1});
  if (piece.is_base_joined) change.triangles.terms.push_back({id, base + 1, 0.5});
  for (int side = 0; side < 9; ++side) {
    const int k = side / 3, j = side % 3, opposite = (j + 2) % 3;
    if (piece.weights[k][opposite] > 0 || piece.weights[(k + 1) % 3][opposite] > 0) continue;
    const auto add = [&](std::int64_t from, double weight) {
      change.sides.terms.push_back({3 * id + k, 3 * base + from, weight});
    };
    if (!piece.is_base_joined) {
      add(j, 1);
    } else if (j == 1) {
      add(2, 0.5);
      add(3, 0.5);
    } else {
      add(j == 0 ? 1 : 4, 1);
    }
  }
}

}  // namespace

Remeshing number_pieces(const Model& model, std::span<const Piece> pieces,
                        std::span<const std::uint8_t> removed, VertexId vertex_count) {
  Remeshing change;
  change.counts.resize(std::ranges::count_if(model.objects, &Object::is_cloth));
  const Blocks homes(model.comm, vertex_count);
  const std::vector<VertexId> numbers =
      number_vertices(model, descendants_at_home(model, pieces, removed, homes), homes, change);

  std::vector<VertexId> corners;
  std::vector<std::int64_t> totals(change.counts.size());
  for (const Piece& piece : pieces) {
    std::ranges::copy(piece.record.vertices, std::back_inserter(corners));
    ++totals[model.mesh.vertices[piece.base[0]].object];
  }
  corners = look_up(model.comm, homes, numbers, corners);
  model.comm.sum_each(totals);
  for (std::size_t k = 0; k < totals.size(); ++k)
    change.cloth.triangle_count += change.counts[k][1] = totals[k];
  change.sides = change.triangles = {model.cloth_triangle_count, change.cloth.triangle_count};

  const std::vector<TriangleId> ids = triangle_ids(model, pieces);
  std::vector<double>& lineages = change.triangle_fields[Lineage::field];
  for (std::size_t p = 0; p < pieces.size(); ++p) {
    TriangleRecord& record = change.cloth.triangles.emplace_back(pieces[p].record);
    record.id = ids[p];
    std::copy_n(&corners[3 * p], 3, record.vertices.begin());
    lineages.push_back(static_cast<double>(pieces[p].lineage.code));
    map_piece(pieces[p], ids[p], change);
  }
  return change;
}

}  // namespace weft
