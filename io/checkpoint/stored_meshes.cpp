#include "io/checkpoint/stored_meshes.hpp"

#include <fmt/format.h>

#include <cstring>
#include <numeric>

#include "framework/model/routes.hpp"

namespace weft {
namespace {

using Corners = std::array<VertexId, 3>;

template <class Item>
constexpr int columns_of = sizeof(Item) / 8;

template <class To, class From>
std::vector<To> regrouped(const std::vector<From>& items) {
  std::vector<To> result(items.size() * sizeof(From) / sizeof(To));
  if (!result.empty())
    std::memcpy(static_cast<void*>(result.data()), items.data(), result.size() * sizeof(To));
  return result;
}

template <class Record>
IdRoute route_of(const Comm& comm, std::int64_t count, const std::vector<Record>& records) {
  return {comm, count, first_indices(records.size()), [&](LocalIndex i) { return records[i].id; }};
}

void require_corners(const CheckedFile& file, const std::string& group,
                     std::span<const VertexId> corners, VertexId vertex_count) {
  const auto is_outside = [&](VertexId v) { return v < 0 || v >= vertex_count; };
  if (file.comm().any(std::ranges::any_of(corners, is_outside))) file.damaged(group);
}

/// Collective. Only a cloth whose split seams were joined has any.
std::vector<Alias> read_aliases(const CheckedFile& file, const std::string& group,
                                VertexId vertex_count) {
  const std::string name = group + "aliases";
  if (!file.has(name)) return {};
  const std::vector<VertexId> ids = file.block<VertexId>(name, columns_of<Alias>);
  require_corners(file, group, ids, vertex_count);
  return regrouped<Alias>(ids);
}

/// Collective. Reads the groups and the lasting stitches of a cloth that has any.
void read_sewing(const CheckedFile& file, const std::string& group, MeshShare& mesh) {
  if (file.has(group + "groups")) {
    const std::vector<std::int64_t> bits = file.block<std::int64_t>(group + "groups", 3);
    if (file.comm().any(bits.size() != 3 * mesh.triangles.size())) file.damaged(group);
    for (std::size_t k = 0; k < bits.size(); ++k)
      mesh.triangles[k / 3].groups[k % 3] = static_cast<std::uint32_t>(bits[k]);
  }
  if (!file.has(group + "stitches")) return;
  const std::vector<VertexId> ids = file.whole<VertexId>(group + "stitches", 3);
  const std::vector<double> shares = file.whole<double>(group + "stitch_shares", 1);
  require_corners(file, group, ids, mesh.vertex_count);
  if (ids.size() != 3 * shares.size()) file.damaged(group);
  for (std::size_t k = 0; k < shares.size(); ++k)
    mesh.stitching.lasting.push_back({ids[3 * k], ids[3 * k + 1], ids[3 * k + 2], shares[k]});
}

MeshShare read_distributed(const CheckedFile& file, const std::string& group,
                           std::int64_t panel_count) {
  MeshShare mesh{file.rows(group + "points", 3), file.rows(group + "triangles", 3), {}, {}};
  for (VertexId id = Blocks(file.comm(), mesh.vertex_count).begin();
       const Vec3& point : regrouped<Vec3>(file.block<double>(group + "points", 3)))
    mesh.vertices.push_back({id++, point});
  const std::vector<VertexId> ids = file.block<VertexId>(group + "triangles", 3);
  require_corners(file, group, ids, mesh.vertex_count);
  const auto corners = regrouped<Corners>(ids);
  const auto rest = regrouped<std::array<Vec3, 3>>(file.block<double>(group + "rest", 9));
  const auto uv = regrouped<std::array<Vec2, 3>>(file.block<double>(group + "uv", 6));
  const std::vector<std::int64_t> panels = panel_count > 0
                                               ? file.block<std::int64_t>(group + "panel", 1)
                                               : std::vector<std::int64_t>(corners.size());
  require_corners(file, group, panels, std::max<std::int64_t>(1, panel_count));
  if (file.comm().any(rest.size() != corners.size() || uv.size() != corners.size() ||
                      panels.size() != corners.size()))
    file.damaged(group);
  const TriangleId first = Blocks(file.comm(), mesh.triangle_count).begin();
  const bool are_segments = file.comm().any(!corners.empty() && corners[0][1] == corners[0][2]);
  if (are_segments) std::swap(mesh.triangle_count, mesh.segment_count);
  for (TriangleId t = 0; t < std::ssize(corners); ++t) {
    if (are_segments) {
      mesh.segments.push_back({first + t,
                               {corners[t][0], corners[t][1]},
                               {rest[t][0], rest[t][1]},
                               rest[t][2],
                               panels[t]});
    } else {
      mesh.triangles.push_back({first + t, corners[t], rest[t], uv[t], panels[t]});
    }
  }
  mesh.aliases = read_aliases(file, group, mesh.vertex_count);
  read_sewing(file, group, mesh);
  return mesh;
}

Mesh read_obstacle(const CheckedFile& file, const std::string& group) {
  Mesh mesh{regrouped<Vec3>(file.whole<double>(group + "points", 3)), {}, {}};
  const std::vector<VertexId> ids = file.whole<VertexId>(group + "triangles", 3);
  require_corners(file, group, ids, std::ssize(mesh.points));
  mesh.triangles = regrouped<Corners>(ids);
  return mesh;
}

std::string group_of(const std::string& kind, std::size_t number) {
  return fmt::format("/{}/{}/", kind, number);
}

/// Where the present mesh of one copy of a cloth that adapts is.
std::string group_of_copy(std::size_t cloth, std::size_t copy) {
  return fmt::format("{}adapted/{}/", group_of("cloth", cloth), copy);
}

/// Objects are numbered within their own kind.
std::string group_of_other(const Scene& scene, std::size_t spec) {
  const std::string& kind = scene.others[spec].kind;
  return group_of(kind,
                  std::ranges::count(std::span(scene.others).first(spec), kind, &OtherSpec::kind));
}

}  // namespace

template <class Number, class Item>
void StoredMeshes::add(const std::string& name, const std::vector<Item>& items) {
  if constexpr (std::is_same_v<Number, double>) {
    arrays_.emplace_back(name, reals_.emplace_back(regrouped<double>(items)), columns_of<Item>);
  } else {
    arrays_.emplace_back(name, wholes_.emplace_back(regrouped<std::int64_t>(items)),
                         columns_of<Item>);
  }
}

StoredMeshes::StoredMeshes(const Model& model) {
  int last_cloth = -1;
  std::size_t copy = 0;
  for (const Object& object : model.objects) {
    if (object.is_obstacle() && object.shape == Object::Shape::triangles)
      add_obstacle(model, object);
    if (object.has_matter())
      add_distributed(model, object, group_of_other(model.scene, object.spec),
                      own_share(model, object));
    if (!object.is_cloth()) continue;
    const ClothSpec& cloth = model.scene.cloths[object.spec];
    copy = std::exchange(last_cloth, object.spec) == object.spec ? copy + 1 : 0;
    if (copy == 0 && !std::holds_alternative<Grid>(cloth.shape))
      add_distributed(
          model, object, group_of("cloth", object.spec),
          cloth.adapt ? model.coarsest_meshes.at(object.spec) : own_share(model, object));
    if (cloth.adapt)
      add_distributed(model, object, group_of_copy(object.spec, copy), own_share(model, object));
  }
}

void StoredMeshes::add_distributed(const Model& model, const Object& object,
                                   const std::string& group, MeshShare mesh) {
  // The format keeps a segment in a triangle's row, with its second vertex repeated.
  for (const auto& [id, ends, rest, tip, part] : mesh.segments)
    mesh.triangles.push_back({id, {ends[0], ends[1], ends[1]}, {rest[0], rest[1], tip}, {}, part});
  mesh.triangle_count += mesh.segment_count;
  const IdRoute vertices = route_of(model.comm, mesh.vertex_count, mesh.vertices),
                triangles = route_of(model.comm, mesh.triangle_count, mesh.triangles);
  add<double>(group + "points",
              vertices.collect([&](LocalIndex v) { return mesh.vertices[v].rest; }));
  add<VertexId>(group + "triangles",
                triangles.collect([&](LocalIndex t) { return mesh.triangles[t].vertices; }));
  add<double>(group + "rest",
              triangles.collect([&](LocalIndex t) { return mesh.triangles[t].rest; }));
  add<double>(group + "uv", triangles.collect([&](LocalIndex t) { return mesh.triangles[t].uv; }));
  if (model.comm.any(!mesh.aliases.empty())) add<VertexId>(group + "aliases", mesh.aliases);
  if (object.is_cloth() && !model.scene.cloths[object.spec].groups.empty()) {
    add<std::int64_t>(group + "groups", triangles.collect([&](LocalIndex t) {
      const auto [a, b, c] = mesh.triangles[t].groups;
      return Corners{a, b, c};
    }));
  }
  if (!mesh.stitching.lasting.empty()) {
    std::vector<Corners> ids;
    std::vector<double> shares;
    for (const auto [vertex, a, b, share] :
         model.comm.is_root() ? mesh.stitching.lasting : std::vector<EdgeStitch>()) {
      ids.push_back({vertex, a, b});
      shares.push_back(share);
    }
    add<VertexId>(group + "stitches", ids);
    add<double>(group + "stitch_shares", shares);
  }
  if (!object.materials.empty() || object.has_matter())
    add<std::int64_t>(group + "panel",
                      triangles.collect([&](LocalIndex t) { return mesh.triangles[t].panel; }));
}

void StoredMeshes::add_obstacle(const Model& model, const Object& object) {
  if (object.deforming)
    return add<double>(group_of("obstacle", object.spec) + "animation",
                       model.comm.is_root() ? object.deforming->stored() : std::vector<double>());
  const Mesh mesh = model.comm.is_root() ? model.rest_mesh(object) : Mesh{};
  add<double>(group_of("obstacle", object.spec) + "points", mesh.points);
  add<VertexId>(group_of("obstacle", object.spec) + "triangles", mesh.triangles);
}

void use_stored_meshes(const std::shared_ptr<const CheckedFile>& file, Scene& scene) {
  const auto source = [&](const std::string& group, std::int64_t panel_count) -> SharedMeshSource {
    // Held weakly, so that the scene does not keep the file open once the model is built.
    return [held = std::weak_ptr(file), path = file->path(), group, panel_count](const Comm& comm) {
      const std::shared_ptr<const CheckedFile> open =
          held.expired() ? std::make_shared<const CheckedFile>(comm, path) : held.lock();
      return read_distributed(*open, group, panel_count);
    };
  };
  for (std::size_t spec = 0; spec < scene.cloths.size(); ++spec) {
    ClothSpec& cloth = scene.cloths[spec];
    for (std::size_t copy = 0; cloth.adapt && copy < cloth.copies.size(); ++copy)
      cloth.adapted.push_back(source(group_of_copy(spec, copy), std::ssize(cloth.panels)));
    if (std::holds_alternative<Grid>(cloth.shape)) continue;
    cloth.refine = 0;
    cloth.pattern = nullptr;
    cloth.shape = source(group_of("cloth", spec), std::ssize(cloth.panels));
  }
  for (std::size_t spec = 0; spec < scene.others.size(); ++spec)
    scene.others[spec].stored = source(group_of_other(scene, spec), std::int64_t{1} << 31);
  for (std::size_t spec = 0; spec < scene.obstacles.size(); ++spec) {
    if (const DeformingSource* const given = scene.obstacles[spec].deforming()) {
      const std::string name = group_of("obstacle", spec) + "animation";
      scene.obstacles[spec].shape = given->restored(file->whole<double>(name, 1));
      if (scene.obstacles[spec].deforming() == nullptr) file->damaged(name);
    }
    if (std::holds_alternative<MeshSource>(scene.obstacles[spec].shape))
      scene.obstacles[spec].shape = [mesh = read_obstacle(*file, group_of("obstacle", spec))] {
        return mesh;
      };
  }
}

}  // namespace weft
