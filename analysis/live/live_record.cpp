#include "analysis/live/live_record.hpp"

#include <utility>

#include "io/run/model_files.hpp"

namespace weft {
namespace {

SeriesPlan open_ended(const Model& model) { return {0, model.scene.output.single_precision}; }

}  // namespace

LiveRecord::LiveRecord(Simulation& simulation, std::unique_ptr<RunFolder> output)
    : output_(std::move(output)),
      obstacles_(simulation.model(), folder(), open_ended(simulation.model()), 0),
      hair_(simulation.model().comm, folder(), open_ended(simulation.model()), 0),
      threads_(simulation.model().comm, folder(), {}, 0),
      cloth_(simulation.model().comm, folder(), open_ended(simulation.model()), 0),
      table_(simulation.model().comm, folder()) {
  const ModelFiles model_files(simulation.model());
  model_files.reserve_in(*output_);
  output_->begin();
  model_files.write(folder());

  make_record(simulation);
  record_->write("running");
  try {
    simulation.show(observers());
  } catch (const CollectiveError& error) {
    note_failure(simulation, error);
    throw;
  }
}

void LiveRecord::make_record(Simulation& simulation) {
  record_.emplace(simulation, [this] { return checkpoint_time_; }, folder());
}

void LiveRecord::follow(Simulation& simulation) {
  record_->note_new_mesh();
  record_->write("running");
  make_record(simulation);
  record_->note_new_mesh();
  cloth_.renew_mesh();
}

void LiveRecord::note_checkpoint(double time) {
  checkpoint_time_ = time;
  ending_ ? record_->write(ending_->status, ending_->message) : record_->write("running");
}

void LiveRecord::note_failure(const Simulation& simulation, const CollectiveError& error) {
  ending_ = {error.status() == ExitStatus::resumable ? "stopped" : "failed", error.what()};
  try {
    record_->write(ending_->status, ending_->message);
    // The halves of the step that had been accepted are undone too.
    table_.go_back_to(simulation.state().time, simulation.schedule().step());
  } catch (const CollectiveError&) {
    return;  // The first failure matters more, and the caller reports it.
  }
}

void LiveRecord::note_exception(const std::string& status, const std::string& message) {
  if (!ending_) ending_ = {status, message};
  record_->write_alone(ending_->status, ending_->message);
}

void LiveRecord::finish() {
  ending_ ? record_->write(ending_->status, ending_->message) : record_->write("done");
}

}  // namespace weft
