#pragma once

#include <map>

#include "analysis/live/live_record.hpp"
#include "analysis/sew/seam_watch.hpp"
#include "framework/editing/mesh_edit.hpp"

namespace weft {

/// A simulation that a program steps, and changes between steps. Every function but the accessors
/// is collective, with the same arguments on every rank. A change that is refused changes nothing.
/// Vertices and triangles are given by permanent id, and a cloth by its name or its number.
class LiveSimulation {
 public:
  /// For each vertex after a change of the mesh, the one that it was or is a copy of, or -1.
  using Sources = std::vector<VertexId>;

  /// Sews any patterns, and refuses a start that intersects.
  LiveSimulation(const Comm& comm, const Scene& scene);
  /// From a checkpoint.
  LiveSimulation(const Comm& comm, const std::filesystem::path& checkpoint);

  /// Writes the present state as a frame, and all frames from here on, to a run directory.
  void record(std::unique_ptr<RunFolder> output);
  /// Gives that run its final status, and lets go of it.
  void stop_recording();
  /// Not collective. Tells that run of an exception in the program. See `LiveRecord`.
  void note_exception(const std::string& status, const std::string& message);
  /// Writes a checkpoint. In a run that this simulation has recorded, it goes beside the frames.
  /// Any other folder becomes a run directory with the checkpoint alone.
  void save(const std::filesystem::path& folder, bool overwrite);

  /// Gives a report for each part that the step was taken in. It may go past the scene's duration.
  std::vector<StepReport> step();

  /// Takes vertices to points over some seconds, and holds them there.
  void drag(std::span<const VertexId> vertices, std::span<const Vec3> targets, double seconds);
  void release(std::span<const VertexId> vertices);

  /// Replaces these keys of `[world]`.
  void change_world(const Value& keys);
  void change_fabric(const Value& cloth, Value fabric);

  // These let go of all that is dragged.
  Sources slit(std::span<const VertexId> path);
  Sources remove(std::span<const TriangleId> triangles);
  /// Adds a `[[cut]]` to the pattern of a garment, and meshes it again. Its seams are then open.
  void cut_pattern(const Value& cloth, const Value& cut);
  /// The steps that follow draw each two vertices together.
  void stitch(std::span<const std::array<VertexId, 2>> pairs);
  /// Whether open seams need more steps.
  bool is_sewing() const { return seams_ && !seams_->is_over; }
  /// Seams that have not closed are unpicked instead, and this throws.
  Sources weld();

  Simulation& simulation() { return *simulation_; }
  const Model& model() const { return simulation_->model(); }

 private:
  /// Which of the scene's cloths.
  int find_cloth(const Value& name) const;
  /// The object whose mesh has all of these, which become numbers within it.
  int object_to_edit(std::vector<std::int64_t>& ids, bool are_triangles) const;
  void require_editable(const Object& object) const;
  void require_sewing() const;
  void require_free(std::span<const VertexId> vertices) const;
  Sources apply(const MeshEdit& edit);

  bool has_recorded(const std::filesystem::path& folder) const;
  void save_beside_frames(const std::filesystem::path& folder, bool overwrite);
  void write_checkpoint_in(const std::filesystem::path& folder) const;

  /// The files that the simulation was made from.
  InputLog inputs_;
  /// The checkpoint among them that it goes on from, if any.
  std::filesystem::path loaded_from_;
  /// The runs that it has finished recording, each with the digest of its record.
  std::map<std::filesystem::path, std::uint64_t> recorded_;
  std::unique_ptr<Simulation> simulation_;
  std::optional<SeamWatch> seams_;
  std::unique_ptr<LiveRecord> record_;
};

}  // namespace weft
