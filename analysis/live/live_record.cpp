#include "analysis/live/live_record.hpp"

#include "io/run/run_directory.hpp"

namespace weft {
namespace {

SeriesPlan open_ended(const Model& model) { return {0, model.scene.output.single_precision}; }

}  // namespace

LiveRecord::LiveRecord(Simulation& simulation, std::filesystem::path folder)
    : folder_(std::move(folder)),
      lock_(claim_run_directory(simulation.model().comm, folder_)),
      obstacles_(simulation.model(), folder_, open_ended(simulation.model()), 0),
      hair_(simulation.model().comm, folder_, open_ended(simulation.model()), 0),
      threads_(simulation.model().comm, folder_, {}, 0),
      cloth_(simulation.model().comm, folder_, open_ended(simulation.model()), 0),
      table_(simulation.model().comm, folder_),
      record_(std::in_place, simulation, nullptr, folder_) {
  record_model(simulation.model(), folder_);
  set_status("running");
  simulation.show(observers());
}

void LiveRecord::follow(Simulation& simulation) {
  set_status("running");
  record_.emplace(simulation, nullptr, folder_);
  cloth_.renew_mesh();
}

}  // namespace weft
