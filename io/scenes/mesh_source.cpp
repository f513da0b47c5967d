#include "io/scenes/mesh_source.hpp"

#include <fmt/format.h>

#include "framework/geometry/mesh_search.hpp"
#include "framework/mesh/mesh_share.hpp"
#include "framework/parallel/long_phase.hpp"
#include "framework/parallel/warning.hpp"
#include "io/meshes/read_mesh.hpp"
#include "io/meshes/rest_shape.hpp"
#include "io/meshes/split_seams.hpp"
#include "io/meshes/stitch_file.hpp"
#include "io/meshes/weld.hpp"
#include "io/scenes/placement.hpp"

namespace weft {
namespace {

// In metres.
constexpr double least_usual_size = 0.005, most_usual_size = 30;

struct MeshFile {
  std::filesystem::path path;
  std::string place;
  std::shared_ptr<const Mesh> given;
  Mat3 axes;

  MeshFile(const Setting& table, const std::filesystem::path& folder)
      : path(folder / table.at("mesh").text()),
        place(table.at("mesh").place()),
        axes(read_axes(table, "z")) {
    const Setting mesh = table.at("mesh");
    const Value& value = mesh.value();
    if (!value.attachment.has_value()) return;
    given = std::any_cast<std::shared_ptr<const Mesh>>(value.attachment);
    path = value.text;
  }

  Mesh read(MeshUse use) const {
    return given ? checked_mesh(*given, path, use) : read_mesh(path, use);
  }
  double unit() const { return norm(axes[0]); }
};

/// Collective. Tells of vertices that lie on others elsewhere than on the seams that were joined.
void warn_of_touching(const Comm& comm, const MeshFile& file, MeshShare& mesh) {
  // Without the list of aliases, those are vertices of no triangle, which have no twins.
  std::vector<Alias> aliases = std::exchange(mesh.aliases, {});
  const Twins twins(comm, mesh, std::nullopt);
  mesh.aliases = std::move(aliases);
  if (twins.count() == 0) return;
  const auto [later, earlier] = twins.example();
  warn(fmt::format(
      "{}: {} of the vertices of {} lie on others without forming a seam, such as {} on {}, "
      "counting from 0; set weld = true to join them, or false to leave them",
      file.place, twins.count(), file.path.string(), later, earlier));
}

/// The key `weld`. Without it, split seams are joined and the vertices keep their numbers.
struct Welding {
  bool is_given = false, is_wanted = false;
  std::optional<double> distance;

  explicit Welding(const std::optional<Setting>& weld) : is_given(weld.has_value()) {
    if (!weld) return;
    if (weld->value().kind != Value::Kind::flag) distance = weld->number(between(0, 1e3));
    is_wanted = distance || weld->flag();
  }

  MeshShare apply(const Comm& comm, const MeshFile& file, MeshShare mesh) const {
    if (is_given && !is_wanted) return mesh;
    const std::vector<EdgeStitch> stitches = mesh.stitching.lasting;
    const std::optional<VertexId> unjoined =
        distance ? std::nullopt : join_split_seams(comm, mesh, members_of(stitches));
    if (unjoined)
      warn(fmt::format(
          "{}: {} is split at a seam that is left open at vertex {}, counting from 0, since "
          "joining it would crush or repeat a triangle; mend the mesh there, or set weld = false",
          file.place, file.path.string(), *unjoined));
    if (!is_wanted) {
      if (!unjoined && stitches.empty()) warn_of_touching(comm, file, mesh);
      return mesh;
    }
    const Twins twins(comm, mesh, distance);
    if (twins.count() == 0)
      warn(
          fmt::format("{}: no vertices of {} are near enough to weld; set weld to a distance in "
                      "metres that spans its seams, or remove it",
                      file.place, file.path.string()));
    const VertexId old_count = mesh.vertex_count;
    mesh = twins.weld(std::move(mesh), file.path);
    if (!stitches.empty()) renumber_stitches(comm, stitches, old_count, mesh);
    return mesh;
  }
};

/// The keys `rest` and `rest_scale`.
class RestSource {
 public:
  RestSource(const Setting& table, const std::filesystem::path& folder)
      : is_own_(has_own_rest(table)) {
    const std::optional<Setting> scale = table.find("rest_scale");
    if (scale && !is_own_)
      scale->fail(
          R"(this applies to a rest shape from "texture" or from a file; set 'rest', or remove this)");
    if (!is_own_) return;
    if (lower_case(table.at("rest").text()) != "texture") path_ = folder / table.at("rest").text();
    if (scale && scale->value().kind == Value::Kind::text) {
      fits_ = scale->word({"fit"}) == "fit";
    } else if (scale) {
      scale_ = scale->number(between(1e-9, 1e9));
    }
  }

  /// Collective. The mesh is in metres.
  void apply(const Comm& comm, const MeshFile& file, MeshShare& mesh) const {
    if (!is_own_) return;
    const double worn_area = rest_area(comm, mesh);
    if (path_.empty()) {
      rest_from_texture(comm, file.path, mesh);
    } else {
      rest_from_mesh(comm, path_, read_shared_mesh(comm, path_), mesh);
    }
    const double fitted = std::sqrt(worn_area / rest_area(comm, mesh)),
                 scale = fits_ ? fitted : scale_.value_or(file.unit());
    // Textures are often scaled into the unit square, and no garment is worn at such a stretch.
    if (!fits_ && !scale_ && std::max(fitted / scale, scale / fitted) > 1.5)
      throw Refusal(fmt::format(
          R"(the rest shape is {:.3g} times as long as the mesh; set rest_scale to the metres in one of its units, or to "fit", which gives {:.6g})",
          scale / fitted, fitted));
    for (TriangleRecord& triangle : mesh.triangles) {
      for (Vec3& corner : triangle.rest) corner = scale * corner;
    }
  }

 private:
  bool is_own_, fits_ = false;
  std::filesystem::path path_;
  std::optional<double> scale_;
};

}  // namespace

MeshSource read_surface_source(const Setting& table, const std::filesystem::path& folder,
                               bool with_wires) {
  return [file = MeshFile(table, folder), with_wires] {
    try {
      Mesh mesh = file.read(with_wires ? MeshUse::wires : MeshUse::surface);
      for (Vec3& p : mesh.points) p = file.axes * p;
      // A floor may have any size.
      if (const Box box = extent_of(mesh); box.size().z > 0.01 * norm(box.size()))
        doubt_units(file.place, box, file.unit());
      return mesh;
    } catch (const InputError& error) {
      throw InputError(file.place + ": " + error.what());
    }
  };
}

bool has_own_rest(const Setting& table) {
  return table.find("rest") && lower_case(table.at("rest").text()) != "mesh";
}

SharedMeshSource read_cloth_source(const Setting& table, const std::filesystem::path& folder,
                                   const Words& groups) {
  const MeshFile file(table, folder);
  if (file.given && !groups.empty())
    table.at("mesh").fail("a mesh from arrays has no groups; select by 'vertices'");
  const std::filesystem::path stitches =
      table.find("stitches") ? folder / table.at("stitches").text() : "";
  return [file, groups, stitches, welding = Welding(table.find("weld")),
          rest = RestSource(table, folder)](const Comm& comm) {
    try {
      MeshShare mesh = file.given ? share_mesh(comm, [&] { return file.read(MeshUse::cloth); })
                                  : read_shared_mesh(comm, file.path, groups);
      Box box;
      for (Vertex& vertex : mesh.vertices) vertex.rest = file.axes * vertex.rest;
      for (TriangleRecord& triangle : mesh.triangles) {
        for (Vec3& p : triangle.rest) box.add(p = file.axes * p);
      }
      doubt_units(file.place, box_over_ranks(comm, box), file.unit());
      if (!stitches.empty()) mesh.stitching.lasting = read_stitches(comm, stitches, mesh);
      mesh = welding.apply(comm, file, std::move(mesh));
      rest.apply(comm, file, mesh);
      return mesh;
    } catch (const Stopped&) {
      throw;
    } catch (const CollectiveError& error) {
      throw CollectiveError(error.status(), file.place + ": " + error.what());
    }
  };
}

void refuse_mesh_keys(const Setting& table) {
  for (const auto& [key, usual] : {std::pair{"units", "m"}, {"up", "z"}}) {
    const std::optional<Setting> given = table.find(key);
    if (given && lower_case(given->text()) != usual)
      given->fail("this applies to mesh files only; remove it, and give metres with z up");
  }
  for (const char* key : {"weld", "rest", "rest_scale", "stitches"}) {
    if (const std::optional<Setting> given = table.find(key))
      given->fail("this applies to mesh files only; remove it");
  }
}

void doubt_units(const std::string& place, const Box& box, double unit) {
  const double size = box.size()[box.longest_axis()];
  if (!(size > most_usual_size || size < least_usual_size)) return;
  // Most things that are draped or worn measure about a metre.
  const auto& [name, metres] =
      *std::ranges::min_element(length_units(), {}, [&](const auto& other) {
        return other.first == "in" || other.first == "dm"
                   ? HUGE_VAL
                   : std::abs(std::log(size / unit * other.second));
      });
  const bool is_better = std::abs(metres / unit - 1) > 1e-6;
  warn(fmt::format("{}: this is {:.4g} m across; check its units{}", place, size,
                   is_better ? fmt::format(", since with units = \"{}\" it would be {:.4g} m", name,
                                           size / unit * metres)
                             : ""));
}

}  // namespace weft
