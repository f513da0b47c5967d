#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "objects/cloth/mesh_edit.hpp"
#include "session/recording.hpp"
#include "session/run_folder.hpp"
#include "session/seam_watch.hpp"

namespace weft {

/// A simulation with its run directory, and the commands that have changed it. The command line and
/// Python both work through one. Every function but the accessors is collective, with the same
/// arguments on every rank.
class Session {
 public:
  /// For each vertex after a change of the mesh, the old one that it mostly comes from, or -1.
  using Sources = std::vector<VertexId>;

  explicit Session(std::shared_ptr<Simulation> simulation);
  /// Sews any patterns, and refuses a start that intersects.
  Session(const Comm& comm, const Scene& scene);
  /// Goes on from a checkpoint. See `read_checkpoint` for the overrides.
  Session(const Comm& comm, const std::filesystem::path& checkpoint, const Words& overrides = {},
          Continuation how = Continuation::resumed);

  /// Runs to the scene's end, into a folder. After a checkpoint that makes a branch, whose frames
  /// begin
  /// with the next. A bad start is refused before any earlier run there is
  /// touched. A run that fails keeps its frames and a checkpoint. So does one that a signal or its
  /// wall limit stops, which throws `Stopped`. That limit counts from `started`.
  void run(RunFolder& output, std::span<Observer* const> observers = {},
           WallClock::time_point started = WallClock::now());

  /// Like `run`, in the folder whose checkpoint this session was made from. The series and the
  /// table of steps are first cut back to that checkpoint. `kept` comes from `frames_to_keep`.
  void resume(OutputFolder& output, std::int64_t kept, std::span<Observer* const> observers,
              WallClock::time_point started);

  /// Takes one step, which may go past the scene's end. Returns a report for each of its parts.
  std::vector<StepReport> step();

  /// Writes the present state as a frame to a run directory, and then what `step` gives.
  void record(std::unique_ptr<RunFolder> output);
  /// Gives that run its last checkpoint and its final status, and lets go of it.
  void stop_recording();
  /// Tells that run of an exception in the program. It is not collective; see `Recording`.
  void note_exception(const std::string& status, const std::string& message);

  /// Writes a checkpoint in which nothing is dragged. In a run that this session has recorded, it
  /// goes beside the frames. Any other folder becomes a run directory with the checkpoint alone.
  void save(const std::filesystem::path& folder, bool overwrite);

  /// Carries out a command, which is a table with a `type`; see commands.cpp. One that is refused
  /// changes nothing. One that changes a mesh lets go of all that is dragged, and returns
  /// `Sources`.
  Sources apply(const Value& command);

  /// Returns the commands so far, each with the `step` at which it came. Checkpoints store them.
  Json commands() const;

  /// Takes back the last command, and the steps since. Only the last few can be taken back.
  void undo();

  /// Whether open seams need more steps before the command "weld".
  bool is_sewing() const { return seams_ && !seams_->is_over; }

  Simulation& simulation() { return *simulation_; }
  const Model& model() const { return simulation_->model(); }

 private:
  /// What `undo` needs to go back to the moment before a command.
  struct Snapshot {
    /// It has its meshes only if one may have changed since.
    Scene scene;
    bool changes_mesh;
    SortedState state;
    std::int64_t steps;
    std::map<VertexId, Drag> drags;
  };

  void begin_recording(OutputFolder& output, bool is_open_ended, WallClock::time_point started);
  void run_to_end(std::span<Observer* const> observers);
  void replace(std::shared_ptr<Simulation> next, bool has_new_mesh);
  CheckpointNotes notes(bool with_drags) const;
  bool has_recorded(const std::filesystem::path& folder) const;
  void save_beside_frames(const std::filesystem::path& folder, bool may_replace);

  /// The files that the simulation was made from.
  InputLog inputs_;
  /// The checkpoint among them that it goes on from, if any, and whether its scene was changed.
  std::filesystem::path loaded_from_;
  bool is_changed_ = false;
  /// The runs that it has finished recording. Each has the digest of its record, and whether its
  /// checkpoint is one that the user has saved.
  std::map<std::filesystem::path, std::pair<std::uint64_t, bool>> recorded_;
  std::shared_ptr<Simulation> simulation_;
  /// The commands so far. They are kept as JSON text, which takes far less memory than trees do.
  Words commands_;
  std::deque<Snapshot> snapshots_;
  std::optional<SeamWatch> seams_;
  std::unique_ptr<RunFolder> output_;
  std::unique_ptr<Recording> recording_;
};

}  // namespace weft
