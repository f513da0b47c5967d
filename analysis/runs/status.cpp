#include "analysis/runs/status.hpp"

#include <fmt/format.h>

#include <chrono>
#include <numeric>

#include "analysis/runs/stored_record.hpp"
#include "framework/core/text.hpp"
#include "io/checkpoint/checkpoint.hpp"
#include "io/csv.hpp"
#include "io/output/folder_lock.hpp"
#include "io/series/run_files.hpp"
#include "session/progress.hpp"
#include "session/run_record.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t recent_steps = 5;
// A step with no more iterations than this is as cheap as steps get.
constexpr double few_iterations = 6;
// What cuts this share of the moves short is the limit.
constexpr double telling_share = 0.15;

class RecentSteps {
 public:
  explicit RecentSteps(const fs::path& folder) : table_(read_number_table(folder / "steps.csv")) {}

  bool empty() const { return last("time").empty(); }
  std::span<const double> last(const std::string& column) const {
    const auto found = table_.find(column);
    if (found == table_.end()) return {};
    return std::span(found->second).last(std::min(recent_steps, found->second.size()));
  }
  double mean(const std::string& column) const {
    const std::span<const double> values = last(column);
    return values.empty() ? 0
                          : std::accumulate(values.begin(), values.end(), 0.0) /
                                static_cast<double>(values.size());
  }

 private:
  std::map<std::string, std::vector<double>> table_;
};

void find_limit(const RecentSteps& steps, const Json& record, RunStatus& status) {
  const Json& time = record.at("scene").at("time");
  const TimeSpec spec{0, time.at("step"), time.at("frame_rate")};
  const double usual =
      spec.step > 0 && spec.step * spec.frame_rate > 1e-18 ? Schedule(spec).step() : 0;
  const auto [cuts, limit, cause] = std::max(
      {std::tuple(steps.mean("cut_by_contact"), "contact", "surfaces would have met"),
       std::tuple(steps.mean("cut_by_strain_limit"), "strain limit",
                  "they would have passed the bound of an energy"),
       std::tuple(steps.mean("cut_by_energy_rise"), "energy", "the energy would have risen")},
      [](const auto& a, const auto& b) { return std::get<0>(a) < std::get<0>(b); });
  if (status.step < 0.99 * usual) {
    const std::string reason = record.at("progress").at("last_retry");
    status.limit = "retries";
    status.explanation = "steps are halved" + (reason.empty() ? "" : ", since " + reason);
  } else if (status.iterations <= few_iterations) {
    status.limit = "step";
    status.explanation = "steps are easy, so a longer time.step would be faster";
  } else if (cuts >= telling_share * status.iterations) {
    status.limit = limit;
    status.explanation = fmt::format("{:.0f}% of the moves are cut short, since {}",
                                     100 * cuts / status.iterations, cause);
  } else {
    status.limit = "convergence";
    status.explanation =
        "few moves are cut short, but many are needed to reach integrator.tolerance";
  }
}

void read_pace(const fs::path& folder, const Json& record, RunStatus& status) {
  const RecentSteps steps(folder);
  if (steps.empty()) return;
  if (status.status == "running" || status.status == "killed")
    status.time = steps.last("time").back();
  status.step = steps.mean("step");
  status.iterations = steps.mean("iterations");
  status.solver_iterations = steps.mean("solver_iterations");
  status.contacts = steps.mean("contacts");
  status.imbalance = steps.mean("imbalance");
  const double from =
      status.status == "running" ? status.time : status.checkpoint_time.value_or(status.time);
  if (status.step > 0 && (status.end_time > from || status.status == "done"))
    status.seconds_left =
        std::max(0.0, status.end_time - from) * steps.mean("seconds") / status.step;
  find_limit(steps, record, status);
}

double seconds_since_change(const fs::path& folder) {
  std::error_code error;
  const auto latest = std::max(last_write_time(folder / "run.json", error),
                               last_write_time(folder / "steps.csv", error));
  return std::max(0.0,
                  std::chrono::duration<double>(fs::file_time_type::clock::now() - latest).count());
}

}  // namespace

RunStatus read_status(const fs::path& folder) {
  // Asked first, so that a run that ends in between is not taken for killed.
  const bool is_free = FolderLock::holder(folder) == FolderLock::Holder::none;
  return with_record(folder, [&](const Json& record) {
    RunStatus status;
    status.status = record.at("status");
    status.message = record.value("message", "");
    status.host = record.at("host");
    status.ranks = static_cast<int>(whole_number(record.at("ranks")));
    if (status.status == "running" && is_free && status.host == host_name())
      status.status = "killed";
    const Json& progress = record.at("progress");
    status.time = progress.at("time");
    status.end_time = progress.at("end_time");
    // A kill may come between a checkpoint and the record that tells of it.
    status.checkpoint_time = checkpoint_time(folder / checkpoint_file);
    status.tightest_contact = progress.at("tightest_contact");
    status.wall_seconds = total_wall_seconds(record);
    status.silent_seconds = seconds_since_change(folder);
    for (const auto& [phase, seconds] : record.at("seconds").items()) {
      const double share =
          seconds.at("mean").get<double>() / record.at("wall_seconds").get<double>();
      if (share > status.slowest_share)
        std::tie(status.slowest_phase, status.slowest_share) = std::tie(phase, share);
    }
    read_pace(folder, record, status);
    if (status.status == "done" || status.time > status.end_time) status.end_time = status.time;
    return status;
  });
}

std::string status_text(const RunStatus& s, const fs::path& folder) {
  std::string text;
  const auto line = [&](const char* label, const std::string& words) {
    text += fmt::format("{:<12}{}\n", label, words);
  };
  const bool is_done = s.status == "done";
  if (s.status == "running") {
    line("status", fmt::format("running on {} {} from {}; last heard from {} ago", s.ranks,
                               s.ranks == 1 ? "rank" : "ranks", printable(s.host),
                               duration_text(s.silent_seconds)));
  } else {
    line("status", s.status + (s.message.empty() ? "" : ": " + s.message));
  }
  // A program that steps a simulation itself need not say where it will end.
  const bool has_end = is_done || s.end_time > s.time;
  line("progress",
       fmt::format("{}, after {}",
                   has_end ? fmt::format("{:.6g} of {:.6g} s ({:.0f}%)", s.time, s.end_time,
                                         is_done ? 100 : 100 * s.time / s.end_time)
                           : fmt::format("{:.6g} s", s.time),
                   duration_text(s.wall_seconds)));
  if (!is_done && has_end)
    line("time left", s.seconds_left ? "about " + duration_text(*s.seconds_left) +
                                           ", at the pace of the last steps"
                                     : "not known before the first step");
  line("checkpoint", s.checkpoint_time ? fmt::format("at {:.6g} s", *s.checkpoint_time) : "none");

  if (!s.limit.empty()) {
    line("last steps",
         fmt::format(
             "{:.3g} s each, with {:.0f} iterations, {:.0f} of the solver, and {:.0f} contacts",
             s.step, s.iterations, s.solver_iterations, s.contacts));
    line("limit", s.limit + ": " + s.explanation);
    if (!s.tightest_contact.empty()) line("tightest", s.tightest_contact);
    line("cost",
         fmt::format(
             "{} takes {:.0f}% of the time; the busiest rank does {:.2f} times the mean work",
             s.slowest_phase, 100 * s.slowest_share, s.imbalance));
  }
  if (!is_done && s.status != "running" && s.checkpoint_time)
    line("go on with", "weft resume " + shell_word(folder));
  return text;
}

std::string status_json(const RunStatus& s) {
  return to_text(Json{{"status", s.status},
                      {"message", s.message},
                      {"ranks", s.ranks},
                      {"host", s.host},
                      {"time", s.time},
                      {"end_time", s.end_time},
                      {"checkpoint_time", s.checkpoint_time ? Json(*s.checkpoint_time) : Json()},
                      {"wall_seconds", s.wall_seconds},
                      {"silent_seconds", s.silent_seconds},
                      {"seconds_left", s.seconds_left ? Json(*s.seconds_left) : Json()},
                      {"iterations", s.iterations},
                      {"imbalance", s.imbalance},
                      {"limit", s.limit},
                      {"explanation", s.explanation},
                      {"tightest_contact", s.tightest_contact}});
}

}  // namespace weft
