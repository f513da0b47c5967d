#include "analysis/study/fingerprints.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/resources.hpp"
#include "analysis/wrinkle/wrinkle_settings.hpp"
#include "framework/core/plugin_library.hpp"
#include "framework/core/text.hpp"
#include "framework/interfaces/energy.hpp"
#include "io/files.hpp"
#include "io/input_log.hpp"
#include "io/scenes/mesh_source.hpp"
#include "io/scenes/read_scene.hpp"
#include "io/scenes/toml_value.hpp"
#include "io/series/run_files.hpp"
#include "io/series/series.hpp"
#include "objects/bodies/figure.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

bool names_plugin(const Value& value, const std::string& name) {
  return (value.key == "type" && lower_case(value.text) == name) ||
         std::ranges::any_of(value.items,
                             [&](const Value& item) { return names_plugin(item, name); });
}

/// The files that a reader opens. One that fails has still named them, and the run will report it.
std::set<fs::path> files_read_by(const std::function<void()>& reader) {
  const InputLog log;
  try {
    reader();
  } catch (const InputError&) {
    return log.files();
  }
  return log.files();
}

}  // namespace

Scene planned_scene(const StudyRun& run, const std::string& scene_text) {
  Value input = parse_toml(scene_text, run.scene.string());
  for (const std::string& setting : run.settings) apply_override(input, setting);
  return make_scene(std::move(input), run.scene);
}

std::string Fingerprints::of_run(const StudyRun& run, const std::string& scene_text,
                                 bool tracks_own_run) {
  const InputLog log;
  Scene scene = planned_scene(run, scene_text);
  require_a_frame(scene);
  note_unread_files(scene, tracks_own_run);
  return with_digests(std::move(scene.resolved), log.files());
}

std::string Fingerprints::of_wrinkles(const WrinkleCase& method) {
  const InputLog log;
  Value settings = read_wrinkle_settings(method.name, method.settings, {}).resolved;
  // The resolved fabric is the default one, and not that of the run.
  settings.set("given", to_value(method.settings));
  return with_digests(std::move(settings), log.files());
}

void Fingerprints::note_unread_files(Scene& scene, bool tracks_own_run) {
  const Setting root(scene.resolved);
  const fs::path folder = fs::path(scene.file).parent_path();
  for (const char* kind : {"cloth", "obstacle"}) {
    for (const Setting& table : root.tables(kind)) {
      if (const std::optional<Setting> mesh = table.find("mesh")) note_input(folder / mesh->text());
      if (table.find("stitches")) note_input(folder / table.at("stitches").text());
      if (has_own_rest(table)) note_input(folder / table.at("rest").text());
      for (const std::optional<Setting>& run : {table.find("garment"), table.find("drape")}) {
        if (run) note_input(folder / run->text() / checkpoint_file);
      }
    }
  }

  // A rig or a sequence may name further files, which only its reader knows of.
  const std::vector<Setting> obstacles = root.tables("obstacle");
  for (std::size_t k = 0; k < obstacles.size(); ++k) {
    const FigureSpec* const figure = figure_of(scene.obstacles[k]);
    if (figure == nullptr) continue;
    const auto [known, is_new] =
        body_files_.try_emplace(folder.string() + to_text(obstacles[k].value()));
    if (is_new) known->second = files_read_by([&] { figure->read(); });
    std::ranges::for_each(known->second, note_input);
  }
  if (root.find("track") && !tracks_own_run)
    files_read_by([&] { open_series(root.at("track").at("series").text()); });
}

std::string Fingerprints::with_digests(Value settings, Files files) {
  // A library counts only where it is used. An effect is applied without being named.
  settings.remove("plugins");
  for (const auto& [plugin, library] : plugin_origins()) {
    if (plugin.first == Effect::kind || names_plugin(settings, plugin.second))
      files.insert(library);
  }
  for (const char* layer :
       {"framework", "solvers", "collision", "io", "objects", "session", "analysis"})
    files.insert(installed(fmt::format("lib/libweft_{}.so", layer)));

  // With their names but not their folders, so that a study can be moved.
  std::multiset<std::string> digests;
  for (const fs::path& file : files) {
    const auto [known, is_new] = digests_.try_emplace(file);
    if (is_new) known->second = file_digest(file);
    digests.insert(fmt::format("{} {:x}", file.filename().string(), known->second));
  }
  return fmt::format("{}\n{}", to_text(settings), fmt::join(digests, "\n"));
}

}  // namespace weft
