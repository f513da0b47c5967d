#pragma once

#include <filesystem>
#include <string>

#include "framework/driver/simulation.hpp"

namespace weft {

/// Collective. Writes run.json. `status` is "running", "done" or "failed", and `message` says why
/// a run failed.
void write_run_record(const std::filesystem::path& folder, const Simulation& simulation,
                      const std::string& status, const std::string& message = "");

}  // namespace weft
