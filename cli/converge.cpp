#include <fmt/format.h>

#include "analysis/wrinkle/convergence.hpp"
#include "cli/command.hpp"
#include "framework/parallel/long_phase.hpp"

namespace weft {
namespace {

class Converge final : public Command {
 public:
  std::vector<Argument> arguments() override {
    return {
        {"SCENE", &job_.runs.scene, "A scene file, in TOML. Its own mesh is level 0.", true},
        {"-o,--output", &folder_, "Gets convergence.csv, and the runs of each level.", true},
        {"--set", &job_.runs.overrides, "Changes a key of the scene. May be repeated."},
        {"--levels", &job_.runs.most_levels,
         "The most times that each triangle is split in four (4)."},
        {"--reruns", &job_.runs.reruns, "Perturbed reruns at each level, for the noise floor (1)."},
        {"--tolerance", &job_.tolerance,
         "A change by less than this share counts as settled, however low the noise (0.05)."},
        {"--scale", &job_.scale,
         "Shorter waves are wrinkles, in metres (a quarter of the cloth's size)."},
        {"--every", &job_.every,
         "Measures one frame in this many, counted back from the last (1)."},
        {"--resume", &resume_,
         "Keeps the finished runs of an earlier call, and goes on with the others. With "
         "--overwrite, it starts again if the scene has changed."},
        overwrite_argument(overwrite_, "an earlier result in the folder"),
        {"-q,--quiet", &quiet_, "Prints errors only."}};
  }

  ExitStatus run(const Comm& comm) override {
    if (job_.runs.most_levels < 1 || job_.runs.most_levels > 8)
      throw Refusal("--levels: give a number from 1 to 8");
    if (job_.runs.reruns < 0 || job_.runs.reruns > 100)
      throw Refusal("--reruns: give a number from 0 to 100");
    if (!(job_.tolerance >= 0 && job_.tolerance <= 1))
      throw Refusal("--tolerance: give a share from 0 to 1");
    if (!(job_.scale >= 0 && job_.scale < 1e12)) throw Refusal("--scale: give a length above 0");
    if (job_.every < 1) throw Refusal("--every: give 1 or more");
    catch_stop_signals();
    show_phase_progress(!quiet_);
    const bool speaks = comm.is_root() && !quiet_;
    OutputFolder output(comm, folder_, "convergence", if_there(comm));
    const std::string verdict = converge(job_, output, [&](const ConvergenceLevel& level) {
      if (!speaks) return;
      fmt::print(
          "level {}: {} triangles, wavelength {:.3g} mm, amplitude {:.3g} mm, curvature {:.3g} /m, "
          "in {:.1f} s\n",
          level.level, level.triangles, 1e3 * level.means[0], 1e3 * level.means[1], level.means[2],
          level.seconds);
      std::fflush(stdout);
    });
    if (speaks) fmt::print("{}\n", verdict);
    return ExitStatus::done;
  }

 private:
  IfThere if_there(const Comm& comm) const {
    if (!resume_) return replace_if(overwrite_);
    const std::optional<std::filesystem::path> unlike = job_.runs.find_unlike(comm, folder_);
    if (unlike && !overwrite_)
      throw Refusal(unlike->string() +
                    ": this run has other settings than the scene; give the scene and --set as "
                    "before, choose another folder, or add --overwrite");
    return unlike ? IfThere::replace : IfThere::keep;
  }

  ConvergenceJob job_;
  std::string folder_;
  bool resume_ = false, overwrite_ = false, quiet_ = false;
};

const CommandRegistration<Converge> converge_command{
    "converge", "Refines a scene until its wrinkles settle, and says whether they have."};

}  // namespace
}  // namespace weft
