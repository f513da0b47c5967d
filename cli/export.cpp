#include <fmt/format.h>

#include <cctype>
#include <ranges>

#include "analysis/each_frame.hpp"
#include "analysis/export/coarse_map.hpp"
#include "analysis/export/obj_frames.hpp"
#include "analysis/export/parts.hpp"
#include "analysis/export/resampled.hpp"
#include "analysis/runs/yielding_objects.hpp"
#include "cli/command.hpp"
#include "framework/core/setting.hpp"
#include "framework/core/text.hpp"
#include "io/files.hpp"
#include "io/meshes/read_mesh.hpp"
#include "io/meshes/write_obj.hpp"
#include "io/meshes/write_ply.hpp"
#include "io/output/output_folder.hpp"
#include "io/series/gltf.hpp"
#include "io/series/pc2.hpp"
#include "io/series/write_vtp.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

class Export final : public Command {
 public:
  std::vector<Argument> arguments() override {
    return {
        {"SERIES", &path_, series_help, true},
        {"--format", &format_,
         "obj, ply, vtp, npz, pc2 or gltf; or map, for the map to --coarse as CSV.", true},
        {"-o,--output", &output_,
         "A file; or for obj, ply and vtp, a folder of frames, or a file of the last one.", true},
        {"--part", &part_,
         "cloth, obstacles, rest, or all of the cloth and the obstacles (cloth)."},
        {"--coarse", &coarse_,
         "For npz and map: a coarse series, on which each vertex is located."},
        {"--from", &from_, "Leaves out the frames before this time, in seconds."},
        {"--until", &until_, "Leaves out the frames from this time on."},
        {"--resample", &resample_,
         "A series or a mesh of the same cloth. Every frame is put on its last mesh."},
        {"--rest", &options_.rests,
         "The rest shape of a series with as many vertices. May be repeated."},
        {"--frame-rate", &options_.frame_rate, "For frames without times, in Hz (25)."},
        overwrite_argument(overwrite_, "the file, or the frames of an earlier export")};
  }

  ExitStatus run(const Comm& comm) override {
    format_ = chosen_word(format_, "--format", {"obj", "ply", "vtp", "npz", "pc2", "gltf", "map"});
    part_ = chosen_word(part_, "--part", {"cloth", "obstacles", "rest", "all"});
    const bool is_folder =
        is_mesh_format() && lower_case(fs::path(output_).extension().string()) != "." + format_;
    collectively(comm, [&] { refuse_input_folder(is_folder); });
    if (is_folder) {
      export_frames(comm);
    } else if (format_ == "obj") {
      export_obj(comm);
    } else if (format_ == "pc2") {
      export_cache(comm);
    } else {
      on_root(comm, [&] { export_file(); });
    }
    return ExitStatus::done;
  }

 private:
  bool is_mesh_format() const { return format_ == "obj" || format_ == "ply" || format_ == "vtp"; }

  std::unique_ptr<Series> open() {
    if (coarse_.empty() ? format_ == "map" : format_ != "map" && format_ != "npz")
      throw InputError(
          "--coarse: the format map needs this, and npz is the only other that takes it");
    std::unique_ptr<Series> series = frames_between(open_series(path_, options_), from_, until_);
    if (series->frame_count() == 0)
      throw InputError(path_ + ": this has no frame between --from and --until; widen them");
    if (!resample_.empty()) {
      const std::unique_ptr<Series> other = open_series(resample_, options_);
      SeriesFrame target = other->frame(other->frame_count() - 1);
      // A lone mesh is its own rest shape.
      if (target.rest.empty() && other->frame_count() == 1) target.rest = target.cloth.points;
      series = resampled(std::move(series), path_, std::move(target), resample_);
    }
    if (part_ != "cloth") series = part_of(std::move(series), part_);
    if (series->frame(0).cloth.points.empty())
      throw InputError(fmt::format("{}: this has no {}; choose another --part", path_, part_));
    return series;
  }

  fs::path parent() const { return (fs::current_path() / output_).parent_path(); }

  /// A mesh that is put among the input's frames would become one of them.
  void refuse_input_folder(bool is_folder) const {
    const fs::path folder = is_folder ? fs::path(output_) : parent();
    std::error_code error;
    if ((format_ == "obj" || format_ == "ply" || format_ == "pc2") &&
        !exists(folder / "cloth.vtkhdf", error) && equivalent(folder, path_, error))
      throw InputError(output_ + ": this would change the input; choose another place");
  }

  void export_frames(const Comm& comm) {
    // Readers take all the OBJ and PLY files of a folder for one series.
    OutputFolder output(comm, output_, format_ == "vtp" ? "vtp frames" : "mesh frames",
                        replace_if(overwrite_));
    output.reserve({"frame_[0-9]*." + format_});
    std::unique_ptr<Series> series;
    collectively(comm, [&] { series = open(); });
    const std::int64_t count = comm.min(series->frame_count());
    check_each_frame(comm, count, [&](std::int64_t k) { series->frame(k); });

    const Materials materials = reserve_materials(output, series.get());
    output.begin();
    write_materials(output, materials);
    Words names;
    for (std::int64_t k = 0; k < count; ++k)
      names.push_back(fmt::format("frame_{:04}.{}", k, format_));
    on_root(comm, [&] { output.add(names); });
    collectively(comm, [&] {
      for (std::int64_t k = comm.rank(); k < count; k += comm.size())
        write_frame(output.path() / names[k], series->frame(k));
    });
  }

  using Materials = std::map<std::string, std::string>;

  /// Collective. Only the first rank needs the series, and gets the files.
  Materials reserve_materials(OutputFolder& output, const Series* series) const {
    Materials files;
    on_root(output.comm(), [&] {
      if (format_ == "obj") files = material_files(series->frame(0), library_);
    });
    const auto names = std::views::keys(files);
    output.reserve({names.begin(), names.end()});
    return files;
  }

  static void write_materials(OutputFolder& output, const Materials& files) {
    on_root(output.comm(), [&] {
      for (const auto& [name, content] : files) write_file(output.add(name), content);
    });
  }

  /// One frame with looks needs a library of materials beside it, and its pictures.
  void export_obj(const Comm& comm) {
    const InputLog inputs;
    std::unique_ptr<Series> series;
    bool has_looks = false;
    on_root(comm, [&] {
      series = open();
      check_output_file(output_, overwrite_, inputs);
      has_looks = !series->frame(0).looks.empty();
      make_folder(parent());
    });
    if (comm.any(has_looks)) {
      std::string stem = fs::path(output_).stem();
      std::ranges::replace_if(
          stem, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-'; }, '_');
      library_ = stem + ".mtl";
      OutputFolder output(comm, parent(), "looks of " + fs::path(output_).filename().string(),
                          replace_if(overwrite_));
      const Materials materials = reserve_materials(output, series.get());
      output.begin();
      write_materials(output, materials);
    }
    on_root(comm, [&] { write_frame(output_, series->frame(series->frame_count() - 1)); });
  }

  /// A PC2 file holds points alone, so an OBJ file of the same name goes with it. The user has not
  /// named that one, and may have a mesh of their own there, which then stays.
  void export_cache(const Comm& comm) {
    const InputLog inputs;
    const fs::path mesh = fs::path(output_).replace_extension(".obj");
    on_root(comm, [&] { check_output_file(output_, overwrite_, inputs); });
    OutputFolder output(comm, parent(), "mesh of " + fs::path(output_).filename().string(),
                        replace_if(overwrite_));
    std::unique_ptr<Series> series;
    bool has_own_mesh = false;
    on_root(comm, [&] {
      series = open();
      if (const std::optional<std::int64_t> number = first_change_of_mesh(*series))
        throw InputError(
            fmt::format("{}: frame {} has another mesh than frame 0, which PC2 cannot hold; use "
                        "obj, ply, vtp, npz or gltf, or add --resample",
                        path_, *number));
      check_output_file(output_, overwrite_, inputs);
      has_own_mesh = exists(mesh) && !output.is_earlier(mesh.filename());
      if (has_own_mesh && !fits(mesh, series->frame(0).cloth))
        throw InputError(mesh.string() +
                         ": readers would take this for the mesh of the PC2 file, which it does "
                         "not fit; move it, or choose another name");
    });

    output.begin();
    on_root(comm, [&] {
      write_pc2(output_, *series);
      if (!has_own_mesh) write_obj(output.add(mesh.filename().string()), series->frame(0).cloth);
    });
  }

  static bool fits(const fs::path& file, const Mesh& mesh) {
    return read_mesh(file, MeshUse::surface).points.size() == mesh.points.size();
  }

  void export_file() {
    const InputLog inputs;
    const std::unique_ptr<Series> series = open(), coarse = coarse_.empty()
                                                                ? nullptr
                                                                : open_series(coarse_, options_);
    check_output_file(output_, overwrite_, inputs);
    NpzExtras extras{coarse ? map_to_coarse(*series, path_, *coarse, coarse_) : CoarseMap{}};
    if (format_ == "npz" && part_ == "cloth") {
      extras.poses = body_poses(path_, *series);
      extras.yielding = yielding_objects(path_);
    }

    make_folder(parent());
    if (is_mesh_format()) return write_frame(output_, series->frame(series->frame_count() - 1));
    if (format_ == "map") return write_file(output_, map_csv(extras.map));
    format_ == "npz" ? write_npz(output_, *series, extras) : write_gltf(output_, *series);
  }

  void write_frame(const fs::path& file, const SeriesFrame& frame) const {
    if (format_ == "obj") return write_obj_frame(file, frame, library_);
    format_ == "vtp" ? write_vtp(file, frame) : write_ply(file, frame.cloth);
  }

  std::string path_, format_, output_, part_ = "cloth", coarse_, resample_, library_ = "looks.mtl";
  double from_ = -HUGE_VAL, until_ = HUGE_VAL;
  SeriesOptions options_;
  bool overwrite_ = false;
};

const CommandRegistration<Export> export_command{"export",
                                                 "Writes a series in the formats of other tools."};

}  // namespace
}  // namespace weft
