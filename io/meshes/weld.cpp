#include "io/meshes/weld.hpp"

#include "framework/model/selection.hpp"
#include "framework/parallel/blocks.hpp"
#include "framework/parallel/exchange.hpp"
#include "framework/parallel/id_route.hpp"
#include "framework/parallel/long_phase.hpp"
#include "io/meshes/cell_hash.hpp"
#include "io/meshes/face_blocks.hpp"
#include "io/meshes/mesh_faults.hpp"

namespace weft {
namespace {

constexpr double usual_share = 1e-6, least_share = 1e-12;

struct Resident {
  CellHash::Cell cell;
  VertexId id;
  Vec3 point;
};

std::vector<bool> used_vertices(const Comm& comm, const MeshShare& mesh) {
  const Blocks blocks(comm, mesh.vertex_count);
  Mail<VertexId> mail;
  for (const TriangleRecord& triangle : mesh.triangles) {
    for (const VertexId v : triangle.vertices) mail[blocks.home(v)].push_back(v);
  }
  std::vector<bool> is_used(blocks.size());
  for (const VertexId v : deliver(comm, std::move(mail))) is_used[v - blocks.begin()] = true;
  return is_used;
}

/// For each vertex, the first within the distance.
std::vector<VertexId> nearby_firsts(const Comm& comm, const MeshShare& mesh,
                                    std::optional<double> given) {
  const std::vector<bool> is_used = used_vertices(comm, mesh);
  Box box;
  for (std::size_t k = 0; k < is_used.size(); ++k) {
    if (is_used[k]) box.add(mesh.vertices[k].rest);
  }
  box = box_over_ranks(comm, box);
  const double size = norm(box.size()),
               distance = std::clamp(given.value_or(usual_share * size), least_share * size, size);
  const CellHash cells(comm, box.low, distance);
  const auto home = [&](const Resident& resident) { return cells.home(resident.cell); };

  Mail<Resident> mail;
  std::vector<Resident> questions;
  for (std::size_t k = 0; k < is_used.size(); ++k) {
    if (!is_used[k]) continue;
    const Vec3& point = mesh.vertices[k].rest;
    const Resident own{cells.cell_of(point), mesh.vertices[k].id, point};
    mail[home(own)].push_back(own);
    cells.for_each_near(
        point, [&](const CellHash::Cell& cell) { questions.push_back({cell, own.id, point}); });
  }
  stop_if_asked(comm);
  std::vector<Resident> residents = deliver(comm, std::move(mail));
  std::ranges::sort(residents, {}, [](const Resident& r) { return std::tie(r.cell, r.id); });
  const std::vector<VertexId> answers = ask(comm, questions, home, [&](const Resident& asker) {
    for (const Resident& other :
         std::ranges::equal_range(residents, asker.cell, {}, &Resident::cell)) {
      if (other.id >= asker.id || norm(other.point - asker.point) <= distance)
        return std::min(other.id, asker.id);
    }
    return asker.id;
  });

  std::vector<VertexId> firsts(is_used.size());
  std::ranges::transform(mesh.vertices, firsts.begin(), &Vertex::id);
  for (std::size_t k = 0; k < answers.size(); ++k) {
    VertexId& first = firsts[questions[k].id - mesh.vertices.front().id];
    first = std::min(first, answers[k]);
  }
  return firsts;
}

}  // namespace

Twins::Twins(Comm comm, const MeshShare& mesh, std::optional<double> distance)
    : comm_(std::move(comm)),
      vertex_count_(mesh.vertex_count),
      firsts_(nearby_firsts(comm_, mesh, distance)) {
  const Blocks blocks(comm_, vertex_count_);
  for (const auto [vertex, original] : mesh.aliases) firsts_[vertex - blocks.begin()] = original;
  for (VertexId v = blocks.begin(); const VertexId first : firsts_) count_ += first != v++ ? 1 : 0;
  count_ = comm_.sum(count_);
  // A vertex may have chosen one that has itself chosen another.
  for (bool is_changed = count_ > 0; is_changed;) {
    std::vector<VertexId> next = look_up(comm_, blocks, firsts_, firsts_);
    is_changed = comm_.any(next != firsts_);
    firsts_ = std::move(next);
  }
}

std::pair<VertexId, VertexId> Twins::example() const {
  const Blocks blocks(comm_, vertex_count_);
  VertexId v = blocks.begin();
  while (v < blocks.end() && firsts_[v - blocks.begin()] == v) ++v;
  v = comm_.min(v < blocks.end() ? v : vertex_count_ - 1);
  return {v, look_up(comm_, blocks, firsts_, {v}).front()};
}

MeshShare Twins::weld(MeshShare mesh, const std::string& file) const {
  const Blocks blocks(comm_, vertex_count_);
  const auto is_kept = [&](const Vertex& vertex) {
    return firsts_[vertex.id - blocks.begin()] == vertex.id;
  };
  std::vector<Vertex> numbered = mesh.vertices;
  VertexId next = comm_.sum_before(std::ranges::count_if(mesh.vertices, is_kept));
  mesh.vertices.clear();
  mesh.aliases.clear();
  for (Vertex& vertex : numbered) {
    if (!is_kept(vertex)) continue;
    vertex.id = next++;
    mesh.vertices.push_back(vertex);
  }
  mesh.vertex_count -= count_;
  numbered = look_up(comm_, blocks, numbered, firsts_);
  for (const Vertex& vertex : numbered) mesh.weld_map.push_back(vertex.id);

  std::vector<VertexId> corners;
  for (const TriangleRecord& triangle : mesh.triangles)
    corners.insert(corners.end(), triangle.vertices.begin(), triangle.vertices.end());
  for (std::size_t k = 0; const Vertex& vertex : look_up(comm_, blocks, numbered, corners)) {
    mesh.triangles[k / 3].vertices[k % 3] = vertex.id;
    mesh.triangles[k / 3].rest[k % 3] = vertex.rest;
    ++k;
  }
  check_triangles(comm_, file + ", once welded", mesh);
  return mesh;
}

}  // namespace weft
