#include <fmt/format.h>

#include <regex>

#include "analysis/export/coarse_map.hpp"
#include "cli/command.hpp"
#include "framework/core/setting.hpp"
#include "framework/core/text.hpp"
#include "io/files.hpp"
#include "io/meshes/write_obj.hpp"
#include "io/meshes/write_ply.hpp"
#include "io/meshes/write_vtp.hpp"
#include "io/run/run_directory.hpp"
#include "io/series/gltf.hpp"
#include "io/series/pc2.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

/// Another series' obstacles or rest shape, in place of its cloth.
class PartOf final : public Series {
 public:
  PartOf(std::unique_ptr<Series> whole, bool is_rest)
      : whole_(std::move(whole)), is_rest_(is_rest) {}

  std::int64_t frame_count() const override { return is_rest_ ? 1 : whole_->frame_count(); }
  double time(std::int64_t number) const override { return whole_->time(number); }
  SeriesFrame frame(std::int64_t number) const override {
    const SeriesFrame all = whole_->frame(number);
    if (is_rest_ && all.panels) return {all.time, *all.panels, {}, {}, {}};
    if (is_rest_) return {all.time, {all.rest, all.cloth.triangles, all.cloth.uv}, {}, {}, {}};
    SeriesFrame frame{all.time, all.obstacles, {}, {}, {}};
    frame.looks = all.looks;
    for (Look& look : frame.looks) look.colour = look.colour.value_or(usual_obstacle_colour);
    if (!all.obstacle_object.empty()) frame.object = all.obstacle_object;
    return frame;
  }

 private:
  std::unique_ptr<Series> whole_;
  bool is_rest_;
};

class Export final : public Command {
 public:
  std::vector<Argument> arguments() override {
    return {
        {"SERIES", &path_, series_help, true},
        {"--format", &format_,
         "obj, ply, vtp, npz, pc2 or gltf; or map, for the map to --coarse as CSV.", true},
        {"-o,--output", &output_,
         "A file; or for obj, ply and vtp, a folder of frames, or a file of the last one.", true},
        {"--part", &part_, "cloth, obstacles or rest (cloth)."},
        {"--coarse", &coarse_,
         "For npz and map: a coarse series, on which each vertex is located."},
        {"--rest", &options_.rests,
         "The rest shape of a series with as many vertices. May be repeated."},
        {"--frame-rate", &options_.frame_rate, "For frames without times, in Hz (25)."},
        {"--overwrite", &overwrite_, "Replaces an earlier export."}};
  }

  ExitStatus run(const Comm& comm) override {
    format_ = chosen_word(format_, "--format", {"obj", "ply", "vtp", "npz", "pc2", "gltf", "map"});
    part_ = chosen_word(part_, "--part", {"cloth", "obstacles", "rest"});
    std::unique_ptr<Series> series;
    collectively(comm, [&] { series = open(); });
    const fs::path output = output_;
    const bool is_mesh = format_ == "obj" || format_ == "ply" || format_ == "vtp";
    const bool is_folder = is_mesh && lower_case(output.extension().string()) != "." + format_;
    check_run_directory(comm, is_folder || output.empty() ? output : absolute(output).parent_path(),
                        true);
    on_root(comm, [&] { is_folder ? clear_folder(output) : prepare_file(output); });
    const std::int64_t count = comm.min(series->frame_count());
    collectively(comm, [&] {
      for (std::int64_t k = comm.rank(); k < count && is_folder; k += comm.size())
        write_frame(output / fmt::format("frame_{:04}.{}", k, format_), series->frame(k));
      if (!is_folder && comm.is_root())
        is_mesh ? write_frame(output, series->frame(count - 1)) : write_whole(output, *series);
    });
    return ExitStatus::done;
  }

 private:
  std::unique_ptr<Series> open() {
    if (coarse_.empty() ? format_ == "map" : format_ != "map" && format_ != "npz")
      throw InputError(
          "--coarse: the format map needs this, and npz is the only other that takes it");
    std::unique_ptr<Series> series = open_series(path_, options_);
    if (part_ != "cloth") series = std::make_unique<PartOf>(std::move(series), part_ == "rest");
    if (series->frame(0).cloth.points.empty())
      throw InputError(fmt::format("{}: this has no {}; choose another --part", path_, part_));
    return series;
  }

  /// A mesh that is put among the input's frames would become one of them.
  void protect_input(const fs::path& output, const fs::path& folder) const {
    std::error_code error;
    const bool adds_frames = (format_ == "obj" || format_ == "ply" || format_ == "pc2") &&
                             !exists(folder / "cloth.vtkhdf", error);
    if ((adds_frames && equivalent(folder, path_, error)) ||
        (output != folder && equivalent(output, path_, error)))
      throw InputError(output.string() + ": this would change the input; choose another place");
  }

  void refuse_to_replace(const fs::path& file) const {
    if (!overwrite_)
      throw InputError(file.string() +
                       ": this exists already; choose another name, or add --overwrite");
  }

  void prepare_file(const fs::path& file) const {
    if (is_directory(file) || !file.has_filename())
      throw InputError(file.string() + ": this is a folder; give the name of a file");
    protect_input(file, absolute(file).parent_path());
    if (exists(file)) refuse_to_replace(file);
    make_folder(absolute(file).parent_path());
  }

  void clear_folder(const fs::path& folder) const {
    protect_input(folder, folder);
    make_folder(folder);
    const std::regex ours("frame_\\d+\\." + format_);
    for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(folder), {})) {
      if (!std::regex_match(file.filename().string(), ours)) continue;
      protect_input(file, folder);
      refuse_to_replace(file);
      fs::remove(file);
    }
  }

  void write_frame(const fs::path& file, const SeriesFrame& frame) const {
    format_ == "vtp" ? write_vtp(file, frame)
                     : (format_ == "obj" ? write_obj : write_ply)(file, frame.cloth);
  }

  void write_whole(const fs::path& file, const Series& series) const {
    const CoarseMap map =
        coarse_.empty() ? CoarseMap{}
                        : map_to_coarse(series, path_, *open_series(coarse_, options_), coarse_);
    if (format_ == "map") return write_file(file, map_csv(map));
    if (format_ == "npz") return write_npz(file, series, map);
    if (format_ == "gltf") return write_gltf(file, series);
    if (const std::optional<std::int64_t> number = first_change_of_mesh(series))
      throw InputError(
          fmt::format("{}: frame {} has another mesh than frame 0, which PC2 cannot hold; use obj, "
                      "ply, vtp, npz or gltf",
                      path_, *number));
    // The mesh that goes with it is not the file that was named, so it never replaces one.
    const fs::path mesh = fs::path(file).replace_extension(".obj");
    write_pc2(file, series);
    if (!exists(mesh)) write_obj(mesh, series.frame(0).cloth);
  }

  std::string path_, format_, output_, part_ = "cloth", coarse_;
  SeriesOptions options_;
  bool overwrite_ = false;
};

const CommandRegistration<Export> entry{"export", "Writes a series in the formats of other tools."};

}  // namespace
}  // namespace weft
