#include "analysis/compare/reruns.hpp"

#include <fmt/format.h>

#include "io/checkpoint/checkpoint.hpp"
#include "io/run/run_directory.hpp"

namespace weft {

void rerun_perturbed(const Comm& comm, const std::filesystem::path& run, int number,
                     const std::filesystem::path& folder) {
  const std::filesystem::path checkpoint = run / "checkpoint.h5";
  on_root(comm, [&] {
    std::error_code error;
    if (!exists(checkpoint, error))
      throw InputError(run.string() +
                       ": --reruns needs a simulated run with its checkpoint; give reruns of your "
                       "own with --noise");
  });
  const std::int64_t seed =
      read_checkpoint(comm, checkpoint, {})->model().scene.perturb.seed + number;
  const Scene scene =
      read_checkpoint(comm, checkpoint, {fmt::format("perturb.seed={}", seed)})->model().scene;
  Simulation simulation(comm, scene);
  record_run(simulation, folder);
}

}  // namespace weft
