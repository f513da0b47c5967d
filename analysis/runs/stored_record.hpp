#pragma once

#include <filesystem>

#include "framework/core/error.hpp"
#include "io/json.hpp"

namespace weft {

/// A run's run.json. Throws `InputError`.
Json read_record(const std::filesystem::path& folder);

/// Returns the wall time of a run over all of its starts. Call it within `with_record`.
double total_wall_seconds(const Json& record);

[[noreturn]] void refuse_record(const std::filesystem::path& folder);

/// Returns `use(record)`, and words the error if that misses a key or meets a wrong type.
template <class Use>
auto with_record(const std::filesystem::path& folder, Use&& use) {
  try {
    const Json record = read_record(folder);
    if (record.contains("wrinkle"))
      throw InputError(folder.string() + ": this is from 'weft wrinkle'; name a simulated run");
    return use(record);
  } catch (const Json::exception&) {
    refuse_record(folder);
  }
}

}  // namespace weft
