
#include "analysis/sew/sewing.hpp"
#include "cli/running_command.hpp"
#include "cli/scene_arguments.hpp"
#include "io/files.hpp"
#include "io/output/run_files.hpp"
#include "io/run/cloth_frames.hpp"
#include "io/run/model_files.hpp"
#include "io/run/obstacle_frames.hpp"
#include "io/run/run_directory.hpp"

namespace weft {
namespace {

class Sew final : public RunningCommand {
 public:
  std::vector<Argument> arguments() override {
    return {scene_.file_argument(),
            {"-o,--output", &folder_, "The run directory. Its last frame has the garments.", true},
            scene_.set_argument(),
            overwrite_argument(overwrite_, "a run that is in the directory"),
            quiet_argument()};
  }

  ExitStatus run(const Comm& comm) override {
    const WallClock::time_point started = WallClock::now();
    attend();
    RunFolder output(comm, folder_, replace_if(overwrite_));
    output.reserve(run_file_names(), seaming_folder);

    scene_.overrides.insert(scene_.overrides.begin(), "time.duration=0");
    Scene scene = scene_.read(comm);
    if (!has_patterns(scene))
      throw Refusal(scene.file + ": there is nothing to sew; give a [[cloth]] a 'pattern'");

    // Sewing sees only the garments and the obstacles, so this reads the rest of the input.
    ModelFiles(Simulation(comm, scene).model()).reserve_in(output);

    Simulation fitting(comm, fitting_scene(seam(output, std::move(scene))));
    return show(fitting, folder_, [&](std::span<Observer* const> observers) {
      record_run(fitting, output, observers, started);
    });
  }

 private:
  Scene seam(RunFolder& output, Scene scene) const {
    const Comm& comm = output.comm();
    Sewing sewing(comm, std::move(scene), [&](const std::string& line) { say(comm, line); });
    const ModelFiles model_files(sewing.simulation().model());
    model_files.reserve_in(output, seaming_folder);

    output.begin();
    const std::filesystem::path frames = output.path() / seaming_folder;
    on_root(comm, [&] { make_folder(frames); });
    model_files.write(frames);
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
