#pragma once

#include <filesystem>
#include <memory>

#include "framework/driver/simulation.hpp"
#include "io/json.hpp"

namespace weft {

/// What a checkpoint holds beside the scene, its meshes and the state.
struct CheckpointNotes {
  /// The vertices that are to be held when the run goes on.
  std::map<VertexId, Drag> drags = {};
  /// Any other records, such as the commands that have changed the simulation.
  Json session = Json::object();
};

/// Collective. Replaces a checkpoint at once: the scene, its meshes, and the whole state by
/// permanent id. If that fails, it throws `CollectiveError` and leaves the old one.
void write_checkpoint(const Simulation& simulation, const std::filesystem::path& path,
                      const CheckpointNotes& notes = {});

/// The simulated time that a checkpoint holds, or nothing if it is missing or cannot be read. One
/// rank may call it alone.
std::optional<double> checkpoint_time(const std::filesystem::path& path);

/// What becomes of a run that goes on from a checkpoint.
enum class Continuation {
  /// It adds to the same frames.
  resumed,
  /// It begins new frames, so its fabrics, frictions, looks, loads and output may change too.
  branched
};

/// Collective. The simulation that a checkpoint holds, on any number of ranks. `overrides` may
/// change the keys that neither the model nor the stored frames depend on. A file that is damaged,
/// or from a newer weft, is refused as bad input.
std::unique_ptr<Simulation> read_checkpoint(const Comm& comm, const std::filesystem::path& path,
                                            const std::vector<std::string>& overrides = {},
                                            CheckpointNotes* notes = nullptr,
                                            Continuation how = Continuation::resumed);

/// Collective. Returns a checkpoint's scene, which takes its meshes and bodies from that file.
Scene read_stored_scene(const Comm& comm, const std::filesystem::path& path);

struct StoredState {
  SortedState state;
  CheckpointNotes notes;
  std::string scene_file;
};

/// Collective. Reads a checkpoint without making its simulation, for a caller that makes its own.
StoredState read_stored_state(const Comm& comm, const std::filesystem::path& path);

}  // namespace weft
