#include "framework/core/plugin_library.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <set>
#include <sstream>

#include "framework/core/error.hpp"
#include "framework/core/registry.hpp"
#include "framework/core/text.hpp"

namespace weft {
namespace {

std::vector<std::string>& loaded() {
  static std::vector<std::string> paths;
  return paths;
}

PluginOrigins& origins() {
  static PluginOrigins all;
  return all;
}

std::set<PluginOrigins::key_type> all_plugins() {
  std::set<PluginOrigins::key_type> all;
  for (const auto& [kind, entries] : plugins()) {
    for (const auto& [name, entry] : entries) all.emplace(kind, name);
  }
  return all;
}

}  // namespace

void load_plugin_library(const std::filesystem::path& path) {
  std::error_code error;
  if (!is_regular_file(path, error))
    throw InputError(path.string() + ": there is no such library; check the path");
  const std::string whole = canonical(path);
  if (std::ranges::count(loaded(), whole) > 0) return;
  const auto before = all_plugins();
  if (dlopen(whole.c_str(), RTLD_NOW | RTLD_LOCAL) == nullptr)
    throw InputError(
        fmt::format("{}: cannot be loaded ({}); build it as a shared library, against this weft",
                    path.string(), dlerror()));
  if (const std::string clash = detail::take_clash(); !clash.empty())
    throw InputError(path.string() + ": " + clash);
  const auto after = all_plugins();
  if (after == before)
    throw InputError(path.string() +
                     ": this adds no plugin; give each of its plugins a Registration");
  loaded().push_back(whole);
  for (const auto& plugin : after) {
    if (!before.contains(plugin)) origins()[plugin] = whole;
  }
}

bool has_plugin_library(const std::filesystem::path& path) {
  std::error_code error;
  return std::ranges::any_of(loaded(), [&](const std::filesystem::path& library) {
    return library.filename() == path.filename() || equivalent(library, path, error);
  });
}

void require_plugin_library(const std::filesystem::path& path) {
  if (has_plugin_library(path)) return;
  std::error_code error;
  const char* const variable = std::getenv("WEFT_PLUGIN_PATH");
  std::istringstream folders(variable != nullptr ? variable : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (!folder.empty() && is_regular_file(folder / path.filename(), error))
      return load_plugin_library(folder / path.filename());
  }

  if (!is_regular_file(path, error))
    throw InputError(path.string() +
                     ": there is no such library; add --plugin with the path that it has now");
  throw InputError(fmt::format(
      "weft loads no library that only a file names, since that runs its code; if you trust this "
      "one, add --plugin {} (in Python, call weft.load_plugins), or put its folder on "
      "WEFT_PLUGIN_PATH",
      shell_word(path)));
}

const PluginOrigins& plugin_origins() { return origins(); }

const std::vector<std::string>& plugin_libraries() { return loaded(); }

}  // namespace weft
