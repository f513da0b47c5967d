#include "analysis/wrinkle/run_materials.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/runs/stored_record.hpp"
#include "io/checkpoint/checkpoint.hpp"
#include "io/series/run_files.hpp"

namespace weft {
namespace {

/// What a run's scene has that its frames do not show.
struct Hidden {
  bool has_fabrics = false, has_pins = false;
};

bool has_other_fabric(const Json& keys, const Json& fabric) {
  return (keys.contains("fabric") && keys["fabric"] != fabric) ||
         (keys.is_structured() && std::ranges::any_of(keys, [&](const Json& part) {
            return has_other_fabric(part, fabric);
          }));
}

Hidden hidden_in(const std::filesystem::path& series) {
  if (std::error_code error; !exists(series / record_file, error)) return {};
  const Json cloths = read_record(series).value(Json::json_pointer("/scene/cloth"), Json::array());
  if (!cloths.is_array() || cloths.empty() || !cloths[0].contains("fabric")) return {};
  return {has_other_fabric(cloths, cloths[0]["fabric"]),
          std::ranges::any_of(cloths, [](const Json& cloth) {
            return cloth.contains("pin") && !cloth["pin"].empty();
          })};
}

/// The guide's number for a vertex of the series, if a triangle has it.
std::optional<VertexId> number_in(const Guide& guide, VertexId source) {
  const auto found = std::ranges::lower_bound(guide.sources, source);
  if (found == guide.sources.end() || *found != source) return std::nullopt;
  return found - guide.sources.begin();
}

void adopt_from_checkpoint(const std::filesystem::path& series, Hidden wanted,
                           const SplitSeams& seams, Guide& guide) {
  std::unique_ptr<Simulation> simulation;
  try {
    simulation = read_checkpoint(Comm::self(), series / checkpoint_file);
    if (simulation->model().cloth_triangle_count != guide.triangle_count())
      throw InputError((series / checkpoint_file).string() +
                       ": this has another mesh than the frames");
  } catch (const Error& error) {
    throw InputError(fmt::format(
        "{}. The wrinkles need the checkpoint for the run's {}; to do without it, add{}{}",
        error.what(), wanted.has_fabrics ? "fabrics" : "pins",
        wanted.has_fabrics ? " --set fabric=NAME" : "", wanted.has_pins ? " --set 'held=[]'" : ""));
  }
  const Model& model = simulation->model();
  if (wanted.has_fabrics) {
    for (const ClothSpec& cloth : model.scene.cloths) guide.fabrics.push_back(cloth.fabric);
    for (const Triangle& triangle : std::span(model.mesh.triangles).first(guide.triangle_count()))
      guide.materials.push_back(model.material_of(triangle));
  }
  for (LocalIndex v = 0; v < model.owned_vertex_count() && wanted.has_pins; ++v) {
    if (const auto number = number_in(guide, seams.original(model.mesh.vertices[v].id));
        number && model.pin_of(v) >= 0)
      guide.held.push_back(*number);
  }
}

}  // namespace

void describe_cloth(const std::filesystem::path& series, const WrinkleSettings& settings,
                    const SplitSeams& seams, Guide& guide) {
  guide.fabric = settings.fabric;
  const Hidden hidden = hidden_in(series), wanted{hidden.has_fabrics && !settings.has_own_fabric,
                                                  hidden.has_pins && !settings.held};
  if (wanted.has_fabrics || wanted.has_pins) adopt_from_checkpoint(series, wanted, seams, guide);
  for (const VertexId v : settings.held.value_or(std::vector<VertexId>())) {
    const std::optional<VertexId> number = number_in(guide, seams.original(v));
    if (!number)
      throw InputError(
          fmt::format("--set: held: no triangle of {} has the vertex {}; give numbers from 0 to {}",
                      series.string(), v, guide.sources.back()));
    guide.held.push_back(*number);
  }
}

}  // namespace weft
