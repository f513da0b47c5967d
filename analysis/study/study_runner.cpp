#include "analysis/study/study_runner.hpp"

#include <fmt/format.h>

#include <csignal>
#include <fstream>

#include "analysis/resources.hpp"
#include "analysis/study/outside_job.hpp"
#include "analysis/study/outside_program.hpp"
#include "analysis/study/run_measures.hpp"
#include "framework/core/error.hpp"
#include "framework/core/plugin_library.hpp"
#include "framework/core/profile.hpp"
#include "framework/core/text.hpp"
#include "framework/interfaces/object_kind.hpp"
#include "framework/parallel/long_phase.hpp"
#include "io/files.hpp"
#include "io/output/earlier_output.hpp"
#include "io/output/folder_lock.hpp"
#include "io/process.hpp"
#include "io/scenes/read_scene.hpp"
#include "io/scenes/toml_value.hpp"
#include "io/series/run_files.hpp"
#include "session/sewing.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

// How long a run has to stop in good order, and then to end at all.
constexpr double grace = 20, last_grace = 3;

Words command_for(const Study& study, int ranks, const Words& arguments) {
  Words words;
  if (ranks > 1) {
    words = study.launcher;
    words.push_back(std::to_string(ranks));
  }
  words.push_back(installed("bin/weft"));
  words.insert(words.end(), arguments.begin(), arguments.end());
  for (const std::string& library : plugin_libraries()) words.push_back("--plugin=" + library);
  return words;
}

Words arguments_for(const StudyRun& run, const fs::path& folder) {
  if (exists(folder / checkpoint_file)) return {"resume", absolute(folder)};
  Words words{"run", absolute(run.scene), "-o", absolute(folder), "--overwrite"};
  for (const std::string& setting : run.settings) words.push_back("--set=" + setting);
  return words;
}

/// The exit status, or nothing if it had to be stopped.
std::optional<int> wait_or_stop(Process& process, double seconds) {
  const Profile clock;
  while (stop_signal() == nullptr && clock.elapsed() < seconds) {
    if (const std::optional<int> status = process.wait_for(0.05)) return status;
  }
  for (const auto& [signal, patience] :
       {std::pair{SIGUSR1, grace}, {SIGTERM, last_grace}, {SIGKILL, HUGE_VAL}}) {
    process.send(signal);
    if (const std::optional<int> status = process.wait_for(patience))
      return *status == 0 ? status : std::nullopt;
  }
  return std::nullopt;
}

std::optional<int> launch(const Study& study, const Words& words, const fs::path& log) {
  Process process(words, "check the study's launcher", log, Process::Environment::original);
  const std::optional<int> status =
      wait_or_stop(process, study.timeout > 0 ? study.timeout : HUGE_VAL);
  if (stop_signal() != nullptr)
    throw Error(ExitStatus::resumable,
                fmt::format("stopped by {}; give the same command to go on", stop_signal()));
  return status;
}

std::string last_message(const fs::path& log) {
  std::string message = "it ended without a word; see " + log.string();
  std::ifstream file(log);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("weft: ")) message = line.substr(6);
  }
  return message;
}

Json simulate(const Study& study, const StudyRun& run, const fs::path& folder,
              const fs::path& log) {
  const std::optional<int> status =
      launch(study, command_for(study, run.ranks, arguments_for(run, folder)), log);
  Json outcome{{"status", "done"}};
  if (!status || *status == static_cast<int>(ExitStatus::resumable)) {
    outcome = {{"status", "timed out"}};
  } else if (*status != 0) {
    outcome = {
        {"status", *status == static_cast<int>(ExitStatus::bad_input) ? "refused" : "failed"},
        {"message", last_message(log)}};
  }
  outcome.update(measure_run(folder));
  return outcome;
}

/// A program that times itself leaves seconds.json, which then stands for its wall time.
Json simulate_outside(const Study& study, const StudyRun& run, OutputFolder& output,
                      const std::string& name, const fs::path& log) {
  const OutsideFolder job(output, name + "/job");
  try {
    const Model model = build_model(
        Comm::self(),
        sew_and_fit(Comm::self(), parse_scene(read_toml_text(run.scene), run.scene, run.settings)));
    write_outside_job(model, job.path());
    const Profile clock;
    const std::optional<int> status = launch(study, shell_command(run.program, {job.path()}), log);
    if (!status) return {{"status", "timed out"}};
    if (*status != 0) throw RunError("the program has failed; see " + log.string());
    Json outcome{{"status", "done"}, {"wall_seconds", clock.elapsed()}};
    if (const Json own = Json::parse(std::ifstream(job.path() / "seconds.json"), nullptr, false);
        own.contains("wall") && own["wall"].is_number())
      outcome["wall_seconds"] = own["wall"];
    store_outside_frames(model, job.path(), output.path() / name);
    outcome.update(audit_run(output.path() / name));
    return outcome;
  } catch (const Error& error) {
    if (error.status() == ExitStatus::resumable) throw;
    return {{"status", "failed"}, {"message", error.what()}};
  }
}

}  // namespace

Json carry_out(const Study& study, const StudyRun& run, OutputFolder& output, bool retry) {
  if (!run.refusal.empty()) return {{"status", "refused"}, {"message", run.refusal}};
  const std::string name = "runs/" + run.name;
  const fs::path folder = output.path() / name;
  Json earlier = Json::parse(std::ifstream(folder / "outcome.json"), nullptr, false);
  if (earlier.contains("status") && earlier["status"].is_string() &&
      (!retry || earlier["status"] == "done"))
    return earlier;
  if (FolderLock::holder(folder) == FolderLock::Holder::some)
    throw InputError(
        folder.string() +
        ": a run from an earlier study is still going here; wait for it, or stop it with SIGUSR1");

  output.add_folder(name, run_kind);
  const fs::path outcome_file = output.add(name + "/outcome.json"),
                 log = output.add(name + "/log.txt");
  fs::remove(outcome_file);
  const Json outcome = run.program.empty() ? simulate(study, run, folder, log)
                                           : simulate_outside(study, run, output, name, log);
  write_file(outcome_file, to_text(outcome));
  return outcome;
}

void fail_to_compare(std::span<const Json> outcomes, const std::string& message) {
  for (const Json& outcome : outcomes) {
    if (outcome.at("status") == "refused")
      throw InputError(message + ". A run was refused: " + outcome.value("message", ""));
  }
  throw RunError(message);
}

void carry_out_once(const Study& study, int ranks, Words arguments, OutputFolder& output,
                    const std::string& subfolder, const Words& sources) {
  arguments.emplace_back("--overwrite");
  Words all = arguments;
  all.insert(all.end(), sources.begin(), sources.end());
  const std::string done = to_text(Json(all)), stopped = to_text(Json{{"stopped", all}});
  const fs::path folder = output.path() / subfolder;
  const Json earlier = Json::parse(std::ifstream(folder / "command.json"), nullptr, false);
  if (earlier == Json::parse(done)) return;
  const bool resumes = earlier == Json::parse(stopped) && arguments.front() == "run";
  if (resumes) arguments = {"resume", absolute(folder)};
  const fs::path receipt = output.add(subfolder + "/command.json"),
                 log = output.add(subfolder + "/log.txt");
  fs::remove(receipt);
  fmt::print("{} {}\n", arguments.front(), printable(folder.filename().string()));
  std::fflush(stdout);
  const auto checkpoint_time = [&] {
    std::error_code missing;
    return last_write_time(folder / checkpoint_file, missing);
  };
  const fs::file_time_type before = checkpoint_time();
  std::optional<int> status;
  try {
    status = launch(study, command_for(study, ranks, arguments), log);
    if (status == static_cast<int>(ExitStatus::resumable))
      throw Error(ExitStatus::resumable,
                  folder.string() + ": this has stopped early; give the same command to go on");
  } catch (const Error&) {
    // A run that is stopped before it begins leaves the checkpoint of the run that it replaces.
    if (exists(folder / checkpoint_file) && (resumes || checkpoint_time() != before))
      write_file(receipt, stopped);
    throw;
  }
  if (status == static_cast<int>(ExitStatus::bad_input)) throw InputError(last_message(log));
  if (status != 0)
    throw RunError(status ? last_message(log)
                          : folder.string() + ": this timed out; raise the study's timeout");
  write_file(receipt, done);
}

}  // namespace weft
