#include "io/series/run_files.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <fstream>
#include <set>

#include "framework/core/registry.hpp"
#include "framework/core/text.hpp"
#include "io/files.hpp"
#include "io/series/hdf5.hpp"
#include "io/series/xdmf.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

/// No record, list of looks or texture is larger.
constexpr std::uintmax_t most_small_file_bytes = 1 << 28;

/// Unlike `read_file`, this does not make the file an input of the command.
std::string first_bytes(const fs::path& file, std::uintmax_t count) {
  std::error_code error;
  const std::uintmax_t size = file_size(file, error);
  std::string bytes(error ? 0 : std::min(count, size), '\0');
  bytes.resize(
      std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes)).gcount());
  return bytes;
}

bool starts_with(const fs::path& file, std::string_view text) {
  return first_bytes(file, text.size()) == text;
}

bool has_format_attribute(const fs::path& file) {
  return whole_attribute(open_to_read(file), "/", "weft_format").has_value();
}

bool has_keys(const fs::path& file, std::initializer_list<const char*> keys) {
  const auto json = nlohmann::json::parse(first_bytes(file, most_small_file_bytes), nullptr, false);
  return std::ranges::all_of(keys, [&](const char* key) { return json.contains(key); });
}

bool is_plain_file(const fs::path& file) {
  std::error_code error;
  return is_regular_file(symlink_status(file, error));
}

}  // namespace

std::vector<std::string> run_file_names() {
  std::vector<std::string> names{checkpoint_file, record_file, steps_file, "looks.json",
                                 "welds.csv"};
  std::set<std::string> series{"cloth", "obstacles", "hair", "threads"};
  for (const std::string& kind : plugin_names("object"))
    series.insert(kind == "obstacle" ? "obstacles" : kind);
  for (const std::string& stem : series)
    names.insert(names.end(), {stem + ".vtkhdf", stem + ".xdmf"});
  return names;
}

bool is_run_file(const fs::path& file) {
  if (!is_plain_file(file)) return false;
  const std::string name = file.filename();
  if (name == checkpoint_file || name == sewing_file) return has_format_attribute(file);
  const fs::path folder = file.parent_path();
  const bool is_views = folder.filename() == "views" && name.ends_with(".h5");
  // A machine that goes down may leave any other file of a run empty.
  if (std::error_code error; is_empty(file, error))
    return is_run_file((is_views ? folder.parent_path() : folder) / checkpoint_file);

  if (is_views || name.ends_with(".vtkhdf")) return has_format_attribute(file);
  if (name.ends_with(".xdmf")) return starts_with(file, xdmf_opening);
  if (name == record_file) return has_keys(file, {"format", "status", "ranks", "wall_seconds"});
  if (name == "looks.json") return has_keys(file, {"format", "looks"});
  if (name == "welds.csv") return starts_with(file, "cloth,file_vertex,vertex\n");
  return name == steps_file && (starts_with(file, "time,step,iterations,solver_iterations,") ||
                                starts_with(file, "time,triangles,seconds\n"));
}

std::vector<fs::path> run_files_in(const fs::path& folder) {
  std::vector<std::string> names = run_file_names();
  names.insert(names.end(),
               {"curves.vtkhdf", "curves.xdmf", "compression.vtkhdf", "compression.xdmf"});
  // The run may have had kinds of object whose plugins are not loaded now.
  const auto record = nlohmann::json::parse(
      first_bytes(folder / record_file, most_small_file_bytes), nullptr, false);
  for (const auto& object : record.contains("objects") ? record["objects"] : nlohmann::json()) {
    if (!object.contains("kind") || !object["kind"].is_string()) continue;
    const std::string stem = fs::path(object["kind"].get<std::string>()).filename();
    if (stem != "obstacle" && std::ranges::count(names, stem + ".xdmf") == 0)
      names.insert(names.end(), {stem + ".vtkhdf", stem + ".xdmf"});
  }
  std::vector<fs::path> files;
  for (const std::string& name : names) {
    if (is_run_file(folder / name)) files.push_back(folder / name);
  }

  std::error_code error;
  for (const fs::path& picture : fs::directory_iterator(folder / "textures", error)) {
    if (picture.stem().native().size() == 16 && is_plain_file(picture) &&
        folder / texture_name(first_bytes(picture, most_small_file_bytes)) == picture)
      files.push_back(picture);
  }
  for (const fs::path& views : fs::directory_iterator(folder / "views", error)) {
    const fs::path original = Draft::original_of(views);
    const std::string name = views.filename(), series = name.substr(0, name.rfind('_')) + ".vtkhdf";
    if (std::ranges::count(names, series) > 0 && is_plain_file(views) &&
        (original.extension() == ".h5" || is_run_file(views)))
      files.push_back(views);
  }
  return files;
}

std::string views_name(const std::string& stem, std::int64_t frame) {
  return fmt::format("views/{}_{:06}.h5", stem, frame);
}

std::string views_pattern(const std::string& stem) { return "views/" + stem + "_[0-9]*.h5"; }

void sync_run_files(const fs::path& folder) {
  for (const std::string& name : run_file_names()) {
    if (exists(folder / name)) sync_to_disk(folder / name);
  }
}

std::string texture_name(const std::string& picture) {
  return fmt::format("textures/{:016x}{}", text_hash(picture),
                     picture.starts_with("\x89PNG") ? ".png" : ".jpg");
}

}  // namespace weft
