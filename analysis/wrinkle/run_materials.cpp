#include "analysis/wrinkle/run_materials.hpp"

#include <algorithm>

#include "framework/parallel/warning.hpp"
#include "io/checkpoint/checkpoint.hpp"
#include "io/series/run_files.hpp"

namespace weft {

void adopt_materials(const std::filesystem::path& series, Guide& guide) {
  if (std::error_code error; !is_regular_file(series / checkpoint_file, error)) return;
  std::unique_ptr<Simulation> simulation;
  try {
    simulation = read_checkpoint(Comm::self(), series / checkpoint_file);
  } catch (const Error& error) {
    // The frames can still get wrinkles, as when the run needed a plugin that is not loaded.
    return warn(std::string(error.what()) + "; the wrinkles go by one fabric, and know of no pins");
  }
  const Model& model = simulation->model();
  if (model.cloth_triangle_count != guide.triangle_count()) return;
  for (const ClothSpec& cloth : model.scene.cloths) guide.fabrics.push_back(cloth.fabric);
  guide.materials.resize(guide.triangle_count());
  for (const Triangle& triangle : model.mesh.triangles) {
    if (triangle.id < guide.triangle_count())
      guide.materials[triangle.id] = model.material_of(triangle);
  }
  for (LocalIndex v = 0; v < model.owned_vertex_count(); ++v) {
    const VertexId id = model.mesh.vertices[v].id;
    if (const auto found = std::ranges::lower_bound(guide.sources, id);
        model.pin_of(v) >= 0 && found != guide.sources.end() && *found == id)
      guide.held.push_back(found - guide.sources.begin());
  }
}

}  // namespace weft
