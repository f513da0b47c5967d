#pragma once

#include <filesystem>

#include "framework/core/error.hpp"
#include "io/json.hpp"

namespace weft {

/// A run's run.json. Throws `InputError`.
Json read_record(const std::filesystem::path& folder);

[[noreturn]] void refuse_record(const std::filesystem::path& folder);

/// Returns `use(record)`, and words the error if that misses a key or meets a wrong type.
template <class Use>
auto with_record(const std::filesystem::path& folder, Use&& use) {
  try {
    return use(read_record(folder));
  } catch (const Json::exception&) {
    refuse_record(folder);
  }
}

}  // namespace weft
