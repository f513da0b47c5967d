#include "studio/server/workspace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "framework/core/error.hpp"
#include "framework/core/setting.hpp"
#include "framework/core/text.hpp"
#include "io/files.hpp"
#include "io/input_rules.hpp"
#include "studio/server/guards.hpp"
#include "studio/wire/message.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_listed = 10000;

void require_extension(const fs::path& path, const Words& extensions) {
  if (std::ranges::count(extensions, lower_case(path.extension().string())) == 0)
    throw InputError(printable(path.string()) + ": the name must end in " +
                     alternatives(extensions));
}

/// The extension that counts is that of the file which any link leads to.
fs::path confined_file(const std::string& path, const Words& extensions) {
  fs::path real = confined(path);
  require_extension(real, extensions);
  return real;
}

fs::path unsaved_file(const std::string& path) {
  return confined(fs::path(studio_folder) /
                  fmt::format("{:016x}.json", text_hash(confined(path).string())));
}

bool is_allowed(const fs::path& path) {
  try {
    confined(path);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

/// Keeps the permissions of a file that it replaces.
void replace_file(const fs::path& path, const std::string& text) {
  make_folder(path.parent_path());
  const Draft draft(path);
  std::ofstream file(draft.path(), std::ios::binary);
  if (exists(path) && file) permissions(draft.path(), status(path).permissions());
  file << text;
  file.close();
  if (!file) cannot_write(path);
  draft.commit(Durability::against_crashes);
}

}  // namespace

std::string kind_of_entry(const fs::path& path) {
  std::error_code error;
  if (!is_directory(path, error)) return "file";
  return exists(path / "cloth.vtkhdf", error) || exists(path / "intersections.obj", error)
             ? "run"
             : "folder";
}

Json list_folder(const std::string& path) {
  std::error_code error;
  std::set<fs::path> entries;
  for (const fs::path& entry : fs::directory_iterator(confined(path), error)) {
    if (!entry.filename().string().starts_with('.') && is_allowed(entry)) entries.insert(entry);
    if (entries.size() > most_listed)
      throw InputError(fmt::format("{}: this holds over {} entries; type the path instead",
                                   printable(path), most_listed));
  }
  if (error)
    throw InputError(fmt::format("{}: cannot be listed ({}); choose another folder",
                                 printable(path), error.message()));
  Json list = Json::array();
  for (const fs::path& entry : entries)
    list.push_back({{"name", entry.filename().string()}, {"kind", kind_of_entry(entry)}});
  return list;
}

std::string read_source(const std::string& path) {
  confined_file(path, {".toml", ".dxf"});
  return decode_text(read_file(path, most_request_bytes / 2));
}

std::string read_picture_file(const std::string& path) {
  return read_file(confined_file(path, {".png", ".jpg", ".jpeg"}), 1 << 28);
}

Json save_sources(const Json& files, bool overwrites) {
  Json in_the_way = Json::array();
  for (const Json& file : files) {
    const std::string path = file.at("path");
    if (exists(confined_file(path, {".toml"})) && !overwrites &&
        file.at("was") != Json::parse(compact(read_source(path))))
      in_the_way.push_back(path);
  }
  if (!in_the_way.empty()) return in_the_way;
  for (const Json& file : files)
    replace_file(confined(file.at("path").get<std::string>()), file.at("text"));
  return in_the_way;
}

void store_unsaved(const std::string& path, const Json& state) {
  const fs::path file = unsaved_file(path);
  if (!state.is_null()) {
    make_folder(file.parent_path());
    return write_file(file, compact({{"path", path}, {"state", state}}));
  }
  std::error_code error;
  remove(file, error);
  // This fails, as it should, while the folder holds anything.
  remove(file.parent_path(), error);
}

Json read_unsaved(const std::string& path) {
  const fs::path file = unsaved_file(path);
  return exists(file) ? read_json(file).at("state") : Json();
}

Json list_unsaved() {
  Json paths = Json::array();
  std::error_code error;
  for (const fs::path& file : fs::directory_iterator(confined(studio_folder), error)) {
    if (file.extension() != ".json") continue;
    const Json stored = Json::parse(read_file(file, most_request_bytes), nullptr, false);
    if (stored.contains("path") && stored["path"].is_string() &&
        is_allowed(stored["path"].get<std::string>()))
      paths.push_back(stored["path"]);
  }
  return paths;
}

}  // namespace weft
