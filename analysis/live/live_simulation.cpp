#include "analysis/live/live_simulation.hpp"

#include <fmt/format.h>

#include <set>

#include "analysis/sew/sewing.hpp"
#include "io/checkpoint/checkpoint.hpp"
#include "io/run/run_directory.hpp"

namespace weft {
namespace {

class Reports final : public Observer {
 public:
  void on_step(const StepReport& report) override { all.push_back(report); }

  std::vector<StepReport> all;
};

}  // namespace

LiveSimulation::LiveSimulation(const Comm& comm, const Scene& scene)
    : simulation_(std::make_unique<Simulation>(comm, sew_and_fit(comm, scene))) {
  if (const std::optional<BadStart> bad = simulation_->check_start())
    throw Refusal(model().scene.file + ": " + bad->message);
}

LiveSimulation::LiveSimulation(const Comm& comm, const std::filesystem::path& checkpoint)
    : simulation_(read_checkpoint(comm, checkpoint)) {}

void LiveSimulation::record(const std::filesystem::path& folder, bool overwrite) {
  Scene scene = model().scene;
  protect_garments(model().comm, scene, folder);
  check_run_directory(model().comm, folder, overwrite);
  stop_recording();
  record_ = std::make_unique<LiveRecord>(*simulation_, folder);
}

void LiveSimulation::stop_recording() {
  if (const std::unique_ptr<LiveRecord> record = std::move(record_)) record->set_status("done");
}

void LiveSimulation::save(const std::filesystem::path& folder, bool overwrite) {
  if (seams_) throw Refusal("a checkpoint cannot hold open seams; save once they are welded");
  check_run_directory(model().comm, folder, overwrite);
  const std::unique_ptr<FolderLock> lock = claim_run_directory(model().comm, folder);
  record_model(model(), folder);

  // A checkpoint is never past the end of its scene.
  const Schedule& schedule = simulation_->schedule();
  Value resolved = model().scene.resolved;
  if (const std::int64_t steps = simulation_->steps_taken(), each = schedule.steps_per_frame();
      steps > schedule.step_count())
    resolved.find("time")->set("duration",
                               to_value(schedule.time((steps + each - 1) / each * each)));
  write_checkpoint(*simulation_, folder / "checkpoint.h5", resolved);
}

std::vector<StepReport> LiveSimulation::step() {
  Reports reports;
  std::vector<Observer*> observers = record_ ? record_->observers() : std::vector<Observer*>();
  observers.push_back(&reports);
  if (seams_) observers.push_back(&*seams_);
  simulation_->step(observers);
  if (record_ && simulation_->steps_taken() % simulation_->schedule().steps_per_frame() == 0)
    simulation_->show(observers);
  for (Observer* observer : observers) observer->between_steps();
  return std::move(reports.all);
}

}  // namespace weft
