#include "cli/running_command.hpp"
#include "session/dressing.hpp"

namespace weft {
namespace {

class Dress final : public RunningCommand {
 public:
  std::vector<Argument> arguments() override {
    return {{"GARMENT", &dressing_.garment,
             "A mesh as worn, a pattern, or a run that has the garment.", true},
            {"BODY", &dressing_.body,
             "A bare mesh, a glTF rig, an SMPL-family model, a sequence of meshes, or 'mannequin'.",
             true},
            {"CLIP", &dressing_.clip, "A BVH or AMASS motion, if the body does not bring its own."},
            {"-o,--output", &folder_, "The run directory.", true},
            {"--units", &dressing_.units, "Of the mesh files: m, dm, cm, mm or in (m)."},
            {"--up", &dressing_.up, "Of the mesh files: y or z (y)."},
            {"--rest", &dressing_.rest,
             "The garment's rest shape: texture, mesh, or a mesh file (texture)."},
            {"--rest-scale", &dressing_.rest_scale,
             "The metres in a unit of that shape, or 'fit' (as --units)."},
            {"--stitches", &dressing_.stitches, "A CSV file of the garment's stitches."},
            {"--fabric", &dressing_.fabric, "A preset or a fabric file (cotton)."},
            {"--start", &dressing_.start,
             "The body as the garment was draped on it, if that is not its bind pose."},
            {"--set", &overrides_,
             "Changes a key of the scene, such as time.duration=2. May be repeated."},
            overwrite_argument(overwrite_, "a run that is in the directory"),
            quiet_argument()};
  }

  ExitStatus run(const Comm& comm) override {
    attend();
    RunFolder output(comm, folder_, replace_if(overwrite_));
    Scene scene;
    collectively(comm, [&] { scene = dressed_scene(dressing_, overrides_); });
    return sew_and_run({std::move(scene), false, overwrite_}, output);
  }

 private:
  Dressing dressing_;
  std::string folder_;
  std::vector<std::string> overrides_;
  bool overwrite_ = false;
};

const CommandRegistration<Dress> dress_command{
    "dress", "Puts a garment on a body, and simulates it through a motion."};

}  // namespace
}  // namespace weft
