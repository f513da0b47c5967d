#include "analysis/runs/estimates.hpp"

#include <map>

#include "framework/model/capacity.hpp"
#include "framework/model/obstacle_meshes.hpp"

namespace weft {
namespace {

// The figures without a derivation were measured on runs of the scenes in configs/.

/// HDF5's tables for a series, and its views and XDMF entry for each frame.
constexpr double bytes_per_series = 2e5, bytes_per_frame_index = 7e3;
constexpr double bytes_per_step_row = 250;
/// Three corners and an offset, as 64-bit integers.
constexpr double bytes_per_triangle = 32;
/// A checkpoint's positions, velocities and solver history; and a stored triangle's corners, rest
/// shape and texture coordinates.
constexpr double checkpoint_bytes_per_vertex = 100, checkpoint_bytes_per_triangle = 150;
/// What the writers and the solver's libraries add to a rank once a run has begun.
constexpr double running_bytes_per_rank = 1e7;
/// The part of `bytes_per_free_vertex` that a simulation holds before its first step.
constexpr double bytes_per_built_vertex = 1.2e3;
/// What a vertex of a body that yields takes beyond one in a stack. This was measured on a body
/// that jumps in a skirt.
constexpr double extra_bytes_per_flesh_vertex = 3e3;

/// The sizes that all series of a run share.
struct Frames {
  double count;
  /// Of a real number, in bytes.
  double real;

  double index_bytes() const { return bytes_per_series + count * bytes_per_frame_index; }
};

double cloth_bytes(const Model& model, const Frames& frames) {
  const auto vertices = static_cast<double>(model.cloth_vertex_count),
             triangles = static_cast<double>(model.cloth_triangle_count);
  const double scalars = frames.count * frames.real * vertices;
  const std::map<std::string, double> of_field{
      {"object", 4 * vertices},
      {"rest", 3 * frames.real * vertices},
      {"velocity", 3 * scalars},
      {"contact_force", 3 * scalars},
      {"pressure", scalars},
      {"rank", frames.count * 4 * vertices},
      {"ease", scalars},
      {"uv", 6 * frames.real * triangles},
      {"stretch", frames.count * 2 * frames.real * triangles}};
  double bytes = frames.index_bytes() + 3 * scalars + bytes_per_triangle * triangles;
  for (const std::string& name : model.scene.output.fields) bytes += of_field.at(name);
  return bytes;
}

double hair_bytes(const Model& model, const Frames& frames) {
  // Each frame has four vectors for a vertex. Its rest position and its labels are written once.
  const auto vertices =
      static_cast<double>((model.simulated_vertex_count - model.cloth_vertex_count));
  return vertices == 0 ? 0
                       : frames.index_bytes() + vertices * (60 + frames.count * 12 * frames.real);
}

/// All obstacles are in one series, so if one of them moves, every frame has all of them.
double obstacle_bytes(const Model& model, const Frames& frames) {
  double vertices = 0, triangles = 0;
  bool moves = false;
  for (const Object& object : model.objects) {
    if (!object.is_obstacle()) continue;
    moves |= !model.is_still(object);
    if (object.shape == Object::Shape::triangles && object.radius == 0) {
      vertices += static_cast<double>(object.vertex_count);
      triangles += static_cast<double>(object.element_count);
    } else {
      const Mesh shown = display_mesh(model, object, {{0, 0, 0}, {1, 1, 1}});
      vertices += static_cast<double>(shown.points.size());
      triangles += static_cast<double>(shown.triangles.size());
    }
  }
  if (vertices == 0) return 0;
  // The rest positions; the positions and the velocities; and how far flesh has yielded.
  const double reals =
      3 + 6 * (moves ? frames.count : 1) + (model.has_yielding() ? frames.count : 0);
  return frames.index_bytes() + vertices * (4 + reals * frames.real) +
         bytes_per_triangle * triangles;
}

double checkpoint_bytes(const Model& model) {
  double bytes = 0;
  for (const Object& object : model.objects) {
    const auto vertices = static_cast<double>(object.vertex_count),
               triangles = static_cast<double>(object.element_count);
    if (object.deforming) {
      bytes += 8 * static_cast<double>(object.deforming->stored().size());
    } else if (object.is_obstacle()) {
      bytes += 24 * (vertices + triangles);
    } else if (object.has_matter() ||
               !std::holds_alternative<Grid>(model.scene.cloths[object.spec].shape)) {
      bytes += (24 * vertices + checkpoint_bytes_per_triangle * triangles) /
               (object.has_matter()
                    ? 1
                    : static_cast<double>(model.scene.cloths[object.spec].copies.size()));
    }
  }
  return bytes +
         checkpoint_bytes_per_vertex *
             static_cast<double>(model.mesh_vertex_count +
                                 2 * (model.simulated_vertex_count - model.cloth_vertex_count));
}

}  // namespace

Estimates estimate_run(const Simulation& simulation) {
  const Model& model = simulation.model();
  const Schedule& schedule = simulation.schedule();
  const double held = model.comm.sum(static_cast<double>(peak_memory()) + running_bytes_per_rank);
  // The vertices of a body that yields are unknowns too, and hair has one more for each twist.
  const auto unknowns = static_cast<double>(
      model.mesh_vertex_count + (model.simulated_vertex_count - model.cloth_vertex_count));
  const auto flesh = static_cast<double>(model.mesh_vertex_count - model.simulated_vertex_count);
  const Frames frames{static_cast<double>(schedule.last_frame() + 1),
                      model.scene.output.single_precision ? 4.0 : 8.0};
  return {held + unknowns * (bytes_per_free_vertex - bytes_per_built_vertex),
          held + unknowns * (bytes_per_stacked_vertex - bytes_per_built_vertex) +
              flesh * extra_bytes_per_flesh_vertex,
          cloth_bytes(model, frames) + hair_bytes(model, frames) + obstacle_bytes(model, frames) +
              checkpoint_bytes(model) +
              bytes_per_step_row * static_cast<double>(schedule.step_count())};
}

}  // namespace weft
