#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <variant>

#include "framework/interfaces/integrator.hpp"
#include "framework/interfaces/object_kind.hpp"
#include "framework/model/capacity.hpp"
#include "io/scenes/plugin_choice.hpp"
#include "objects/cloth/adapt/adapt.hpp"
#include "objects/cloth/adapt/adapt_spec.hpp"
#include "objects/cloth/cloth_frames.hpp"
#include "objects/cloth/read_cloth.hpp"
#include "objects/cloth/seam_energy.hpp"
#include "objects/cloth/sew_spec.hpp"
#include "objects/cloth/stitch_energy.hpp"
#include "objects/cloth/tracked_series.hpp"

namespace weft {
namespace {

SewSpec read_sew(const Setting& table) {
  table.allow({"speed", "weld_distance", "drag", "step", "fit", "settle"});
  const SewSpec usual;
  return {table.get("speed", usual.speed).number(between(1e-6, 1e3)),
          table.get("weld_distance", usual.weld_distance).number(between(1e-6, 1)),
          table.get("drag", usual.drag).number(between(0, 1e9)),
          table.get("step", usual.step).number(between(1e-5, 10)),
          table.get("fit", usual.fit).number(between(0, 1e4)),
          table.get("settle", usual.settle).number(above(0))};
}

/// Puts the triangles of each panel into the group of its name.
void group_by_panel(const ClothSpec& cloth, MeshShare& mesh) {
  std::vector<std::uint32_t> bits;
  for (const PanelSpec& panel : cloth.panels) {
    const auto found = std::ranges::find(cloth.groups, lower_case(panel.name));
    bits.push_back(found == cloth.groups.end() ? 0 : 1U << (found - cloth.groups.begin()));
  }
  for (TriangleRecord& triangle : mesh.triangles) {
    for (std::uint32_t& corner : triangle.groups) corner |= bits.empty() ? 0 : bits[triangle.panel];
  }
}

/// Collective. Makes one copy, with ids from 0. `planned` counts the vertices of all cloths so far.
MeshShare make_mesh(ModelBuilder& builder, int spec, double& planned) {
  const Comm& comm = builder.comm();
  const ClothSpec& cloth = builder.scene().cloths[spec];
  const auto plan = [&](double vertices) {
    planned += std::ldexp(vertices, 2 * cloth.refine) * static_cast<double>(cloth.copies.size());
    require_capacity(comm, planned, cloth.place);
  };
  MeshShare mesh;
  if (const Grid* grid = std::get_if<Grid>(&cloth.shape)) {
    plan(static_cast<double>(grid->nx) * static_cast<double>(grid->ny));
    mesh = share_grid(comm, *grid);
  } else {
    mesh = std::get<SharedMeshSource>(cloth.shape)(comm);
    plan(static_cast<double>(mesh.triangle_count) / 2);
    if (comm.any(!mesh.weld_map.empty())) builder.keep_weld_map(spec, std::move(mesh.weld_map));
  }
  group_by_panel(cloth, mesh);
  // Refinement and pins apply to the garment that a pattern will become.
  if (cloth.pattern) return mesh;
  for (int level = 0; level < cloth.refine; ++level)
    mesh = (cloth.panels.empty() ? refine : refine_garment)(comm, std::move(mesh));
  if (cloth.adapt) {
    mark_selections(comm, *cloth.adapt, mesh);
    builder.keep_coarsest_mesh(spec, mesh);
  }
  return mesh;
}

/// Returns `Object::materials`.
std::vector<int> materials_of(const Scene& scene, int spec) {
  auto own = static_cast<int>(std::ranges::find(scene.cloths, spec, &ClothSpec::host) -
                              scene.cloths.begin());
  std::vector<int> materials;
  for (const PanelSpec& panel : scene.cloths[spec].panels)
    materials.push_back(panel.fabric ? own++ : spec);
  return materials;
}

/// Refuses the keys that an integrator with its own model of cloth would pass over.
void refuse_what_needs_forces(const Setting& table) {
  std::vector<std::optional<Setting>> keys{table.find("stitches"), table.find("region"),
                                           table.find("shrink"), table.find("adapt")};
  for (const Setting& pin : table.tables("pin"))
    keys.insert(keys.end(), {pin.find("from"), pin.find("until"), pin.find("stiffness")});
  for (const std::optional<Setting>& key : keys) {
    if (key) key->fail("this integrator takes no notice of this; remove it, or use newton");
  }
}

class Cloth final : public ObjectKind {
 public:
  Object::Role role() const override { return Object::Role::cloth; }

  void read(const ObjectTable& table, Scene& scene) const override {
    scene.cloths.push_back(read_cloth(table, scene.integrator()->has_inertia()));
    if (integrator_offers(scene.resolved, Integrator::has_own_contact))
      refuse_what_needs_forces(table.keys);
  }

  Words tables() const override { return {"sew", "track"}; }

  void read_tables(const Setting& root, const std::filesystem::path& folder,
                   Scene& scene) const override {
    if (const std::optional<Setting> table = root.find("track"))
      scene.tables["track"] = read_track(*table, folder, scene.time);
    if (root.find("sew") || std::ranges::any_of(scene.cloths, [](const ClothSpec& cloth) {
          return !cloth.panels.empty();
        }))
      scene.tables["sew"] = read_sew(root.table("sew"));
  }

  void add_objects(ModelBuilder& builder) const override {
    double planned = 0;
    for (int spec = 0; spec < std::ssize(builder.scene().cloths); ++spec) {
      const ClothSpec& cloth = builder.scene().cloths[spec];
      if (cloth.bending()->uses_edges()) builder.use_edge_unknowns(spec);
      if (cloth.host >= 0) continue;
      MeshShare mesh = make_mesh(builder, spec, planned);
      const int first_pin = cloth.pattern ? -1 : builder.apply_pins(cloth.pins, mesh);
      for (std::size_t k = 0; k < cloth.copies.size(); ++k) {
        if (!cloth.adapted.empty()) {
          mesh = cloth.adapted[k](builder.comm());
          builder.drive(cloth.pins, first_pin, mesh);
        }
        builder.add(
            {.name = cloth.copies.size() > 1 ? fmt::format("{}[{}]", cloth.name, k) : cloth.name,
             .kind = "cloth",
             .role = role(),
             .spec = spec,
             .placement = cloth.copies[k],
             .materials = materials_of(builder.scene(), spec),
             .first_pin = first_pin},
            mesh);
      }
    }
  }

  std::vector<std::unique_ptr<Energy>> energies(const Model& model) const override {
    std::vector<std::unique_ptr<Energy>> all;
    for (int spec = 0; spec < std::ssize(model.scene.cloths); ++spec) {
      const auto add = [&](const Material& material) {
        if (auto energy = material.energy(model, spec)) all.push_back(std::move(energy));
        stop_if_asked(model.comm);
      };
      add(*model.scene.cloths[spec].membrane());
      add(*model.scene.cloths[spec].bending());
      for (const Factory<Effect>& effect : model.scene.effects) add(*effect());
    }
    if (!model.stitching.stitches.empty() || !model.stitching.tacks.empty())
      all.push_back(seam_energy(model));
    if (!model.stitching.lasting.empty()) all.push_back(stitch_energy(model));
    return all;
  }

  std::optional<Remeshing> adapt(const Model& model, NearPairs& pairs,
                                 State& state) const override {
    return adapt_cloth(model, pairs, state);
  }

  std::unique_ptr<Observer> writer(const Model& model, const SeriesTarget& target) const override {
    return std::make_unique<ClothFrames>(model, target);
  }

  std::string describe(const Model& model, const Object& object) const override {
    const std::size_t copies = model.scene.cloths[object.spec].copies.size();
    const auto stitches =
        std::ranges::count_if(model.stitching.lasting, [&](const EdgeStitch& each) {
          return each.vertex >= object.first_vertex &&
                 each.vertex < object.first_vertex + object.vertex_count;
        });
    return fmt::format(": {} vertices, {} triangles{}{}", object.vertex_count, object.element_count,
                       stitches > 0 ? fmt::format(", {} stitches", stitches) : "",
                       copies > 1 ? fmt::format(", in each of {} copies", copies) : "");
  }

  std::string example() const override {
    return "[[cloth]]\ngrid = { size = [0.1, 0.1], vertices = [5, 5] }\npin = [{ vertices = [0, 4] "
           "}]";
  }
};

const Registration<ObjectKind, Cloth> entry{
    "cloth", "A sheet or a garment, from a grid, a mesh file or a sewing pattern."};

}  // namespace
}  // namespace weft
