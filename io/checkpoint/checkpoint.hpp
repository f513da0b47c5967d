#pragma once

#include <filesystem>
#include <memory>

#include "framework/driver/simulation.hpp"

namespace weft {

/// Collective. Replaces a checkpoint at once: the scene, its meshes, and the whole state by
/// permanent id. If that fails, it throws `CollectiveError` and leaves the old one.
void write_checkpoint(const Simulation& simulation, const std::filesystem::path& path);
/// With other keys than the scene's own.
void write_checkpoint(const Simulation& simulation, const std::filesystem::path& path,
                      const Value& resolved);

/// The simulated time that a checkpoint holds, or nothing if it is missing or cannot be read. One
/// rank may call it alone.
std::optional<double> checkpoint_time(const std::filesystem::path& path);

/// Collective. The simulation that a checkpoint holds, on any number of ranks. `overrides` may
/// change the keys that neither the model nor the stored frames depend on. A file that is damaged,
/// or from a newer weft, is refused as bad input.
std::unique_ptr<Simulation> read_checkpoint(const Comm& comm, const std::filesystem::path& path,
                                            const std::vector<std::string>& overrides = {});

}  // namespace weft
