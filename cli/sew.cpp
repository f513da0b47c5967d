
#include "analysis/sew/sewing.hpp"
#include "cli/running_command.hpp"
#include "cli/scene_arguments.hpp"
#include "io/run/cloth_frames.hpp"
#include "io/run/obstacle_frames.hpp"
#include "io/run/run_directory.hpp"
#include "io/run/stop_signals.hpp"

namespace weft {
namespace {

class Sew final : public RunningCommand {
 public:
  std::vector<Argument> arguments() override {
    return {scene_.file_argument(),
            {"-o,--output", &folder_, "The run directory. Its last frame has the garments.", true},
            scene_.set_argument(),
            {"--overwrite", &overwrite_, "Replaces a run that is in the directory."},
            quiet_argument()};
  }

  ExitStatus run(const Comm& comm) override {
    const WallClock::time_point started = WallClock::now();
    scene_.overrides.insert(scene_.overrides.begin(), "time.duration=0");
    Scene scene = scene_.read(comm);
    if (!has_patterns(scene))
      throw Refusal(scene.file + ": there is nothing to sew; give a [[cloth]] a 'pattern'");
    protect_garments(comm, scene, folder_);
    check_run_directory(comm, folder_, overwrite_);
    Simulation fitting(comm, fitting_scene(seam(comm, std::move(scene))));
    catch_stop_signals();
    return show(fitting, folder_, [&](std::span<Observer* const> observers) {
      record_run(fitting, folder_, observers, started);
    });
  }

 private:
  Scene seam(const Comm& comm, Scene scene) const {
    Sewing sewing(comm, std::move(scene), [&](const std::string& line) { say(comm, line); });
    const std::unique_ptr<FolderLock> lock = claim_run_directory(comm, folder_);
    const std::filesystem::path frames = std::filesystem::path(folder_) / "seaming";
    on_root(comm, [&] { make_folder(frames); });
    record_model(sewing.simulation().model(), frames);
    ObstacleFrames obstacles(sewing.simulation().model(), frames, {}, 0);
    ClothFrames cloth(comm, frames, {}, 0);
    try {
      return sewing.seam(std::array<Observer*, 2>{&obstacles, &cloth});
    } catch (const CollectiveError& error) {
      throw CollectiveError(error.status(), fmt::format("{}. The frames in {} show how far it got",
                                                        error.what(), frames.string()));
    }
  }

  SceneArguments scene_;
  std::string folder_;
  bool overwrite_ = false;
};

const CommandRegistration<Sew> entry{
    "sew", "Sews a scene's patterns round its body, and lets the garments settle."};

}  // namespace
}  // namespace weft
