#pragma once

#include <filesystem>

#include "framework/parallel/comm.hpp"

namespace weft {

/// Collective. Simulates the scene in a run's checkpoint again, into another folder, from a start
/// that is perturbed with a seed `number` past the run's own.
void rerun_perturbed(const Comm& comm, const std::filesystem::path& run, int number,
                     const std::filesystem::path& folder);

}  // namespace weft
