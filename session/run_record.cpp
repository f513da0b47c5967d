#include "session/run_record.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>
#include <set>

#include "framework/model/capacity.hpp"
#include "io/files.hpp"
#include "io/json.hpp"
#include "io/series/hdf5.hpp"
#include "io/series/run_files.hpp"
#include "session/frame_checks.hpp"

namespace weft {
namespace {

constexpr double seconds_between_records = 5;

std::set<const RunRecord*>& open_records() {
  static std::set<const RunRecord*> records;
  return records;
}

/// A missing or damaged record gives a value that contains nothing.
Json stored_record(const std::filesystem::path& folder) {
  return Json::parse(std::ifstream(folder / record_file), nullptr, false);
}

void amend_record(const std::filesystem::path& folder, const Json& changes) {
  Json record = stored_record(folder);
  if (!record.is_object()) return;
  record.merge_patch(changes);
  write_file(folder / record_file, to_text(record));
}

struct RankRecord {
  std::int64_t owned_vertices, ghost_vertices, peak_memory_bytes, idle_solver_iterations;
  double elastic_work, contact_work, cpu_seconds;
  std::array<double, phase_names.size()> seconds;
  std::array<Traffic, phase_names.size()> traffic;
};

RankRecord rank_record(const Simulation& simulation, double cpu_seconds) {
  return {simulation.model().owned_vertex_count(),
          simulation.ghost_count(),
          peak_memory(),
          simulation.profile().work.idle_solver_iterations,
          simulation.balancer().elastic_work(),
          simulation.balancer().contact_work(),
          cpu_seconds,
          simulation.profile().seconds(),
          simulation.profile().traffic()};
}

Json versions() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  const std::string mpi = text.data();
  return {{"weft", WEFT_VERSION},
          {"compiler", __VERSION__},
          {"mpi", mpi.substr(0, mpi.find_first_of(",\n"))},
          {"petsc", WEFT_PETSC_VERSION},
          {"hdf5", fmt::format("{}.{}.{}", H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE)}};
}

/// The least, the mean and the most of `value(rank, phase)` over ranks.
template <class ValueOf>
Json by_phase(const std::vector<RankRecord>& ranks, ValueOf value) {
  Json phases;
  for (std::size_t phase = 0; phase < phase_names.size(); ++phase) {
    auto least = value(ranks.front(), phase), most = least;
    double sum = 0;
    for (const RankRecord& rank : ranks) {
      least = std::min(least, value(rank, phase));
      most = std::max(most, value(rank, phase));
      sum += static_cast<double>(value(rank, phase));
    }
    phases[phase_names[phase]] = {
        {"min", least}, {"mean", sum / static_cast<double>(ranks.size())}, {"max", most}};
  }
  return phases;
}

/// `cpu_seconds` is the time of the earlier starts.
void add_costs(const std::vector<RankRecord>& ranks, double cpu_seconds, Json& record) {
  for (const RankRecord& rank : ranks) cpu_seconds += rank.cpu_seconds;
  record["cpu_seconds"] = cpu_seconds;
  record["seconds"] =
      by_phase(ranks, [](const RankRecord& r, std::size_t k) { return r.seconds[k]; });
  for (const auto& [name, member] : {std::pair{"messages", &Traffic::messages},
                                     {"bytes", &Traffic::bytes},
                                     {"collectives", &Traffic::collectives}})
    record[name] = by_phase(ranks, [count = member](const RankRecord& r, std::size_t k) {
      return r.traffic[k].*count;
    });
  for (const RankRecord& rank : ranks) {
    Traffic sent;
    for (const Traffic& in_phase : rank.traffic) sent += in_phase;
    record["per_rank"].push_back({{"owned_vertices", rank.owned_vertices},
                                  {"ghost_vertices", rank.ghost_vertices},
                                  {"peak_memory_bytes", rank.peak_memory_bytes},
                                  {"bytes_sent", sent.bytes},
                                  {"messages_sent", sent.messages},
                                  {"elastic_work", rank.elastic_work},
                                  {"contact_work", rank.contact_work},
                                  {"idle_solver_iterations", rank.idle_solver_iterations}});
  }
}

}  // namespace

RunRecord::RunRecord(Simulation& simulation, CheckpointTime checkpoint_time,
                     std::filesystem::path folder)
    : simulation_(simulation),
      checkpoint_time_(std::move(checkpoint_time)),
      folder_(std::move(folder)),
      first_time_(simulation.state().time),
      checks_(std::make_unique<FrameChecks>(Json(), first_time_)) {
  open_records().insert(this);
  if (!simulation.model().comm.is_root()) return;
  const Json earlier = stored_record(folder_);
  if (earlier.contains("starts") && earlier["starts"].is_array())
    earlier_starts_ = to_text(earlier["starts"]);
  if (earlier.contains("largest_deviation") && earlier["largest_deviation"].is_number())
    deviation_ = earlier["largest_deviation"];
  if (earlier.contains("cpu_seconds") && earlier["cpu_seconds"].is_number())
    earlier_cpu_seconds_ = earlier["cpu_seconds"];
  *checks_ = FrameChecks(earlier, first_time_);
  has_new_mesh_ = earlier.contains("mesh_changed");
  const Json::json_pointer time("/progress/time");
  is_final_ = simulation.steps_taken() == simulation.schedule().step_count() &&
              earlier.contains(time) && earlier[time] == first_time_ &&
              earlier.value("status", Json()) == "done";
}

RunRecord::~RunRecord() { open_records().erase(this); }

void RunRecord::write(const std::string& status, const std::string& message) {
  const Model& model = simulation_.model();
  const Schedule& schedule = simulation_.schedule();
  const std::vector<RankRecord> ranks =
      model.comm.gather(rank_record(simulation_, cpu_clock_.elapsed()));
  written_at_ = simulation_.profile().elapsed();
  written_status_ = status;
  written_checkpoint_ = checkpoint_time_();
  const Work& work = simulation_.profile().work;
  std::array counts{work.leaf_tests, work.candidates, work.node_visits, work.missed_pairs};
  model.comm.sum_each(counts);
  on_root(model.comm, [&] {
    if (is_final_) return;
    Json record{{"format", series_format}, {"status", status}};
    if (!message.empty()) record["message"] = message;
    record["ranks"] = ranks.size();
    record["host"] = host_name();
    record["scene_file"] = model.scene.file;
    record["scene"] = to_json(model.scene.resolved);
    for (const Object& object : model.objects)
      record["objects"].push_back({{"name", object.name}, {"kind", object.kind}});
    record["versions"] = versions();
    // A run that settles ends early, and a program may step past the scene's duration.
    const double time = simulation_.state().time,
                 end =
                     status == "done" ? time : std::max(time, schedule.time(schedule.step_count()));
    if (has_new_mesh_) record["mesh_changed"] = true;
    record["progress"] = {
        {"time", time},
        {"end_time", end},
        {"checkpoint_time", written_checkpoint_ ? Json(*written_checkpoint_) : Json()},
        {"last_retry", last_retry_},
        {"tightest_contact", tightest_contact_}};
    if (const std::optional<Repair>& repair = simulation_.repair())
      record["untangled"] = {
          {"vertices", repair->vertices}, {"mean", repair->mean}, {"furthest", repair->furthest}};
    if (const Words remarks = simulation_.integrator().remarks(); !remarks.empty())
      record["remarks"] = remarks;
    checks_->add_to(record);
    if (model.has_yielding()) record["largest_deviation"] = deviation_;
    record["starts"] = Json::parse(earlier_starts_);
    record["starts"].push_back({{"ranks", ranks.size()},
                                {"from", first_time_},
                                {"to", simulation_.state().time},
                                {"wall_seconds", written_at_},
                                {"leaf_tests", counts[0]},
                                {"candidates", counts[1]},
                                {"node_visits", counts[2]},
                                {"missed_pairs", counts[3]}});
    record["wall_seconds"] = written_at_;
    record["steps"] = steps_;
    record["iterations"] = iterations_;
    record["solver_iterations"] = solver_iterations_;
    record["rebalances"] = simulation_.rebalance_count();
    add_costs(ranks, earlier_cpu_seconds_, record);
    for (const char* phase : phase_names)
      record["starts"].back()["seconds"][phase] = Json(record["seconds"][phase]["mean"]);
    write_file(folder_ / record_file, to_text(record));
  });
}

void RunRecord::write_alone(const std::string& status, const std::string& message) const {
  const double time = simulation_.schedule().time(simulation_.steps_taken());
  try {
    amend_record(folder_,
                 {{"status", status}, {"message", message}, {"progress", {{"time", time}}}});
  } catch (const std::exception&) {
    return;  // The first failure matters more, and the caller reports it.
  }
}

void RunRecord::fail_all(const std::string& message) {
  for (const RunRecord* const record : open_records()) record->write_alone("failed", message);
}

void RunRecord::on_step(const StepReport& report) {
  ++steps_;
  deviation_ = std::max(deviation_, report.deviation.value_or(0));
  iterations_ += report.iterations;
  solver_iterations_ += report.solver_iterations;
  if (!report.retried_because.empty()) last_retry_ = report.retried_because;
  tightest_contact_ = report.tightest_contact;
}

void RunRecord::on_frame(const Frame& frame) { checks_->check(simulation_, frame); }

void RunRecord::between_steps() {
  if (simulation_.model().comm.any(simulation_.profile().elapsed() >
                                   written_at_ + seconds_between_records) ||
      checkpoint_time_() != written_checkpoint_ || written_status_ != "running")
    write("running");
}

void record_checkpoint_time(const std::filesystem::path& folder, double time) {
  amend_record(folder, {{"progress", {{"checkpoint_time", time}}}});
}

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

}  // namespace weft
