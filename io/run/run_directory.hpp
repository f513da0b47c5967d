#pragma once

#include <filesystem>

#include "framework/driver/simulation.hpp"

namespace weft {

/// Collective. Refuses, as bad input, a folder that cannot be made or written, or that holds a run
/// unless `overwrite` is set. Changes nothing.
void check_run_directory(const Comm& comm, const std::filesystem::path& folder, bool overwrite);

/// Collective. Runs a simulation into a folder, replacing the files of any earlier run. A bad start
/// is refused before those are touched, and leaves intersections.obj. A run that fails keeps its
/// frames.
void record_run(Simulation& simulation, const std::filesystem::path& folder,
                std::span<Observer* const> more_observers = {});

}  // namespace weft
