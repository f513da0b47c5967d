#include <fmt/format.h>

#include "analysis/sew/sewing.hpp"
#include "cli/scene_arguments.hpp"
#include "framework/driver/simulation.hpp"
#include "framework/model/capacity.hpp"

namespace weft {
namespace {

std::string bytes_text(double bytes) {
  return bytes < 1e9 ? fmt::format("{:.1f} MB", bytes / 1e6)
                     : fmt::format("{:.1f} GB", bytes / 1e9);
}

double disk_bytes(const OutputSpec& output, double frames, double vertices, double triangles) {
  const double real = output.single_precision ? 4 : 8;
  const std::map<std::string, double> of_field{{"object", 4 * vertices},
                                               {"rest", 3 * real * vertices},
                                               {"velocity", frames * 3 * real * vertices},
                                               {"contact_force", frames * 3 * real * vertices},
                                               {"pressure", frames * real * vertices},
                                               {"rank", frames * 4 * vertices},
                                               {"ease", frames * real * vertices},
                                               {"stretch", frames * 2 * real * triangles}};
  // The positions, the triangles, and two checkpoints while one replaces the other.
  double bytes = frames * 3 * real * vertices + 32 * triangles + 2 * 48 * vertices;
  for (const std::string& name : output.fields) bytes += of_field.at(name);
  return bytes;
}

void print_object(const Model& model, const Object& object) {
  if (object.kind == Object::Kind::cloth) {
    const ClothSpec& cloth = model.scene.cloths[object.spec];
    fmt::print(
        "cloth     {}: {} vertices, {} triangles{}\n", printable(cloth.name), object.vertex_count,
        object.triangle_count,
        cloth.copies.size() > 1 ? fmt::format(", in each of {} copies", cloth.copies.size()) : "");
  } else if (object.is_hair()) {
    const int segments = model.scene.hairs[object.spec].style.segments;
    fmt::print("hair      {}: {} guides of {} segments\n", printable(object.name),
               object.triangle_count / segments, segments);
  } else {
    fmt::print(
        "obstacle  {}{}\n", printable(object.name),
        object.triangle_count > 0 ? fmt::format(": {} triangles", object.triangle_count) : "");
  }
}

void print_sizes(const Model& model, const Schedule& schedule, const Box& extent) {
  const Object* last = nullptr;
  for (const Object& object : model.objects) {
    if (last == nullptr || last->kind != object.kind || last->spec != object.spec)
      print_object(model, object);
    last = &object;
  }
  const auto vertices = static_cast<double>(model.cloth_vertex_count),
             triangles = static_cast<double>(model.cloth_triangle_count);
  const auto frames = static_cast<double>(schedule.last_frame() + 1);
  const Vec3 size = extent.size();
  // A vertex of hair has an unknown for its twist beside it, and four vectors in each frame.
  const auto hair = static_cast<double>(model.hair_vertex_count), unknowns = vertices + 2 * hair;
  fmt::print("in all    {} cloth vertices and {} triangles, within {:.3g} x {:.3g} x {:.3g} m\n",
             model.cloth_vertex_count, model.cloth_triangle_count, size.x, size.y, size.z);
  fmt::print("time      {} steps of {:.4g} s, and {} frames\n", schedule.step_count(),
             schedule.step(), schedule.last_frame() + 1);
  fmt::print("memory    about {} without contact and {} in a stack, over all ranks\n",
             bytes_text(unknowns * bytes_per_free_vertex),
             bytes_text(unknowns * bytes_per_stacked_vertex));
  fmt::print(
      "disk      about {}\n",
      bytes_text(disk_bytes(model.scene.output, frames, vertices, triangles) + frames * 96 * hair));
}

class Check final : public Command {
 public:
  std::vector<Argument> arguments() override {
    return {scene_.file_argument(), scene_.set_argument()};
  }

  ExitStatus run(const Comm& comm) override {
    Scene scene = scene_.read(comm);
    if (has_patterns(scene)) {
      const Sewing sewing(comm, scene, [&](const std::string& line) {
        if (comm.is_root()) fmt::print("{}\n", line);
      });
    }
    const bool is_sewn = !has_patterns(scene);
    Simulation simulation(comm, std::move(scene));
    if (const std::optional<BadStart> bad = is_sewn ? simulation.check_start() : std::nullopt) {
      throw Refusal(scene_.file + ": " + bad->message +
                    ". 'weft run' leaves a file that shows where");
    }
    const Box extent = cloth_extent(simulation.model(), simulation.state());
    if (comm.is_root()) print_sizes(simulation.model(), simulation.schedule(), extent);
    if (comm.is_root() && simulation.repair()) fmt::print("{}\n", simulation.repair()->text());
    for (const std::string& remark : comm.is_root() ? simulation.integrator().remarks() : Words{})
      fmt::print("{}\n", remark);
    return ExitStatus::done;
  }

 private:
  SceneArguments scene_;
};

const CommandRegistration<Check> entry{
    "check", "Validates a scene, and prints its sizes and estimates of memory and disk."};

}  // namespace
}  // namespace weft
