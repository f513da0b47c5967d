#include "io/input_rules.hpp"

#include <algorithm>

#include "framework/core/error.hpp"
#include "framework/core/text.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> allowed_places;
thread_local std::map<fs::path, std::string> substitutes;

/// Returns an empty path if the links cannot be followed.
fs::path followed(const fs::path& path) {
  std::error_code error;
  // After a folder that is missing, ".." can lead back to a link that the first pass leaves.
  const fs::path once = weakly_canonical(absolute(path, error), error);
  return error ? fs::path() : weakly_canonical(once, error);
}

bool lies_under(const fs::path& path, const fs::path& place) {
  return std::ranges::mismatch(place, path).in1 == place.end();
}

}  // namespace

void confine_inputs(const std::vector<fs::path>& places) {
  allowed_places.clear();
  for (const fs::path& place : places) allowed_places.push_back(canonical(place));
}

fs::path confined(const fs::path& path) {
  if (allowed_places.empty()) return path;
  const fs::path real = path.native().find('\0') == std::string::npos ? followed(path) : "";
  if (std::ranges::none_of(allowed_places,
                           [&](const fs::path& place) { return lies_under(real, place); }))
    throw InputError(printable(path.string()) +
                     ": this lies outside the folder that weft was started in; copy it in, or "
                     "start weft in a folder that holds it");
  return real;
}

void substitute_inputs(const std::map<std::string, std::string>& texts) {
  substitutes.clear();
  for (const auto& [file, text] : texts) substitutes[followed(file)] = text;
}

const std::string* substitute_for(const fs::path& path) {
  if (substitutes.empty()) return nullptr;
  const auto found = substitutes.find(followed(path));
  return found == substitutes.end() ? nullptr : &found->second;
}

}  // namespace weft
