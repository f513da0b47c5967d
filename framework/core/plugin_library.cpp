#include "framework/core/plugin_library.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>

#include "framework/core/error.hpp"
#include "framework/core/registry.hpp"

namespace weft {
namespace {

std::vector<std::string>& loaded() {
  static std::vector<std::string> paths;
  return paths;
}

std::size_t plugin_count() {
  std::size_t count = 0;
  for (const auto& [kind, entries] : plugins()) count += entries.size();
  return count;
}

}  // namespace

void load_plugin_library(const std::filesystem::path& path) {
  std::error_code error;
  if (!is_regular_file(path, error))
    throw InputError(path.string() + ": there is no such library; check the path");
  const std::string whole = canonical(path);
  if (std::ranges::count(loaded(), whole) > 0) return;
  const std::size_t before = plugin_count();
  if (dlopen(whole.c_str(), RTLD_NOW | RTLD_LOCAL) == nullptr)
    throw InputError(
        fmt::format("{}: cannot be loaded ({}); build it as a shared library, against this weft",
                    path.string(), dlerror()));
  if (const std::string clash = detail::take_clash(); !clash.empty())
    throw InputError(path.string() + ": " + clash);
  if (plugin_count() == before)
    throw InputError(path.string() +
                     ": this adds no plugin; give each of its plugins a Registration");
  loaded().push_back(whole);
}

const std::vector<std::string>& plugin_libraries() { return loaded(); }

}  // namespace weft
