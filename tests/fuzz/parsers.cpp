#include "tests/fuzz/parsers.hpp"

#include <zip.h>

#include <fstream>

#include "analysis/bench/ccd_queries.hpp"
#include "analysis/runs/scaling.hpp"
#include "analysis/runs/status.hpp"
#include "analysis/study/study.hpp"
#include "framework/garments/mesher.hpp"
#include "io/files.hpp"
#include "io/meshes/read_mesh.hpp"
#include "io/scenes/read_scene.hpp"
#include "io/scenes/toml_value.hpp"
#include "io/series/looks.hpp"
#include "objects/bodies/figure.hpp"
#include "objects/cloth/read_pattern.hpp"
#include "tests/support/scenes.hpp"

namespace weft::fuzz {
namespace {

namespace fs = std::filesystem;

void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

void require_sound(const Mesh& mesh) {
  require(std::ranges::all_of(mesh.points, [](const Vec3& p) { return is_finite(p); }),
          "a point is not finite");
  require(mesh.uv.empty() || mesh.uv.size() == mesh.triangles.size(), "the texture does not fit");
  for (const auto& triangle : mesh.triangles) {
    for (const VertexId v : triangle)
      require(v >= 0 && v < std::ssize(mesh.points), "a corner is no vertex");
  }
}

/// Binary files have a second reader, for clusters, which must agree.
void mesh(const fs::path& path) {
  std::optional<MeshShare> shared;
  try {
    shared = read_shared_mesh(Comm::world(), path);
  } catch (const CollectiveError&) {
    shared.reset();
  }
  const Mesh whole = read_mesh(path, MeshUse::surface);
  require_sound(whole);
  require(!shared || (shared->triangles.size() == whole.triangles.size() &&
                      shared->vertices.size() == whole.points.size()),
          "the two readers differ");
}

/// A scene that asks for a large model is not wrong, but is slow.
bool is_small(const Scene& scene) {
  double vertices = 0;
  for (const ClothSpec& cloth : scene.cloths) {
    const Grid* grid = std::get_if<Grid>(&cloth.shape);
    if (grid == nullptr) return false;
    vertices += static_cast<double>(grid->nx) * static_cast<double>(grid->ny) *
                static_cast<double>(cloth.copies.size()) * std::pow(4, cloth.refine);
  }
  return vertices < 500 && scene.others.empty() &&
         std::ranges::all_of(
             scene.obstacles, [](const ObstacleSpec& each) { return each.shape.index() < 2; });
}

void scene(const fs::path& path) {
  Scene read = parse_scene(read_toml_text(path), path);
  make_scene(read.resolved, path);
  if (is_small(read)) Simulation(Comm::world(), std::move(read));
}

void pattern(const fs::path& path) {
  Value name = to_value(path.filename().string());
  SewingPattern read = read_pattern(Setting(name), path.parent_path());
  for (const Panel& panel : read.panels) {
    for (const PanelLoop& loop : panel.loops) {
      for (const PanelEdge& edge : loop)
        read.edge_length = std::max(read.edge_length, edge.length() / 6);
    }
  }
  gathers_of(read);
  whole_pattern(Comm::world(), read);
}

/// Of an obstacle with these keys.
std::function<void(const fs::path&)> figure(const std::string& keys) {
  return [keys](const fs::path& path) {
    const Scene read = parse_scene(
        "time.duration = 1\n[[cloth]]\ngrid = { size = [1, 1], vertices = [2, 2] "
        "}\n[[obstacle]]\n" +
            keys,
        path);
    const auto& spec = *figure_of(read.obstacles[0]);
    Figure body(spec.read(), spec.skin, spec.lead_in);
    require_sound(body.animation().rig.mesh);
    for (const double time : {0.0, 0.3, 100.0}) body.points(time);
  };
}

void series(const fs::path& path) {
  write_file(path.parent_path() / "rest.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  const auto frames = open_series(path, SeriesOptions{25, {path.parent_path() / "rest.obj"}});
  require_sound(frames->frame(0).cloth);
  const SeriesFrame last = frames->frame(frames->frame_count() - 1);
  require_sound(last.cloth);
  if (!last.obstacles.points.empty()) require_sound(last.obstacles);
}

/// Packs the npy files that lie beside it. It is made here, since a mutation would spoil its
/// checksums.
fs::path archive_of(const fs::path& path, const Words& names) {
  zip* archive = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
  for (const std::string& name : names) {
    const fs::path part = path.parent_path() / name;
    if (fs::is_empty(part)) continue;
    zip_set_file_compression(
        archive,
        zip_file_add(archive, name.c_str(), zip_source_file(archive, part.c_str(), 0, -1), 0),
        ZIP_CM_STORE, 0);
  }
  zip_close(archive);
  return path;
}

const Words series_arrays{"points.npy", "triangles.npy",   "times.npy",          "rest_corners.npy",
                          "uv.npy",     "body_points.npy", "body_triangles.npy", "body_object.npy"},
    smpl_arrays{"v_template.npy",     "f.npy",           "shapedirs.npy",
                "kintree_table.npy",  "J_regressor.npy", "weights.npy",
                "posedirs.npy",       "poses.npy",       "trans.npy",
                "mocap_framerate.npy"};

void arrays(const fs::path& first) {
  series(archive_of(first.parent_path() / "frames.npz", series_arrays));
}

void smpl(const fs::path& first) {
  figure("rig = 'both.npz'\nclip = 'both.npz'\nstart = [1]")(
      archive_of(first.parent_path() / "both.npz", smpl_arrays));
}

void garment(const fs::path& path) {
  Simulation(Comm::world(), parse_scene(R"(time.duration = 1
      [[cloth]]
      mesh = 'garment.obj'
      rest = 'texture'
      stitches = 'stitches.csv'
      fabric = { gsm = 100, tension = 'curves.csv' }
      region = [{ group = 'flap', friction = 0 }])",
                                        path));
}

void study(const fs::path& path) {
  write_file(path.parent_path() / "sheet.toml",
             "time.duration = 1\n[[cloth]]\ngrid = { size = [1, 1], vertices = [3, 3] }\n");
  read_study(path, path.parent_path() / "runs");
}

void record(const fs::path& path) {
  const fs::path run = path.parent_path();
  const RunStatus status = read_status(run);
  status_text(status, run);
  status_json(status);
  read_looks(run);
  const std::vector<RunCost> costs = read_costs({run});
  scaling_text(costs);
  phases_csv(costs);
}

}  // namespace

bool Parser::accepts(std::string_view input) const {
  static const fs::path folder = scratch_file("fuzz", "").parent_path() / "vertex-face";
  make_folder(folder);
  for (const std::string& file : files) {
    const std::string_view part =
        input.substr(0, &file == &files.back() ? input.size() : input.find(separator));
    std::ofstream(folder / file, std::ios::binary) << part;
    input.remove_prefix(std::min(input.size(), part.size() + separator.size()));
  }
  try {
    read(folder / files.front());
    return true;
  } catch (const Error& error) {
    if (error.status() != ExitStatus::bad_input || *error.what() == 0) throw;
    return false;
  }
}

const std::map<std::string, Parser>& parsers() {
  static const std::map<std::string, Parser> all{
      {"obj", {{"mesh.obj"}, mesh}},
      {"ply", {{"mesh.ply"}, mesh}},
      {"stl", {{"mesh.stl"}, mesh}},
      {"scene", {{"scene.toml"}, scene}},
      {"study", {{"study.toml"}, study}},
      {"pattern", {{"pattern.toml"}, pattern}},
      {"garmentcode", {{"pattern.json"}, pattern}},
      {"gltf", {{"rig.gltf", "rig.bin"}, figure("rig = 'rig.gltf'")}},
      {"bvh", {{"clip.bvh", "body.obj"}, figure(R"(rig = 'body.obj'
          clip = 'clip.bvh'
          joint = [{ name = 'Hips', at = [0, 0, 0] }, { name = 'LeftArm', parent = 'Hips', at = [1, 0, 0] },
                   { name = 'Hand', parent = 'LeftArm', at = [2, 0, 0] }])")}},
      {"makehuman",
       {{"bones.json", "weights.json", "body.obj"},
        figure("rig = 'body.obj'\nskeleton = 'bones.json'\nlandmarks = 'body.obj'\nweights = "
               "'weights.json'")}},
      {"npy", {series_arrays, arrays}},
      {"smpl", {smpl_arrays, smpl}},
      {"garment", {{"garment.obj", "stitches.csv", "curves.csv"}, garment}},
      {"pc2", {{"cache.pc2"}, series}},
      {"queries", {{"queries.csv"}, read_queries}},
      {"record", {{"run.json", "steps.csv", "looks.json"}, record}},
  };
  return all;
}

}  // namespace weft::fuzz
