#include "analysis/compare/compare.hpp"

#include <fmt/format.h>

#include "analysis/compare/report.hpp"
#include "analysis/compare/reruns.hpp"
#include "analysis/compare/summary.hpp"
#include "analysis/each_frame.hpp"
#include "cli/command.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

class Compare final : public Command {
 public:
  std::vector<Argument> arguments() override {
    return {
        {"SERIES", &paths_, series_help, true},
        {"--reference", &reference_, "The series that they are measured against.", true},
        {"-o,--output", &folder_, "The folder for the tables, the fields and the report.", true},
        {"--name", &names_, "What to call each series in turn (its file's name)."},
        {"--noise", &noise_,
         "A perturbed rerun of the reference, for the noise floor. May be repeated."},
        {"--reruns", &reruns_, "Makes this many such reruns from the reference's checkpoint (0)."},
        {"--rest", &options_.rests,
         "The rest shape of the series with as many vertices. May be repeated."},
        {"--scale", &scale_,
         "Shorter waves are wrinkles, in metres (a quarter of the reference's size)."},
        {"--from", &from_, "Scores only the frames from this time on, in seconds."},
        {"--every", &every_, "Scores one frame in this many, counted back from the last (1)."},
        {"--common", &common_, "Scores the times that all series have, if they differ."},
        {"--frame-rate", &options_.frame_rate, "For frames without times, in Hz (25)."},
        {"--azimuth", &viewpoint_.azimuth, "Of the pictures, as for 'weft render' (20)."},
        {"--elevation", &viewpoint_.elevation, "Likewise (15, or 60 for flat cloth)."},
        overwrite_argument(overwrite_, "an earlier comparison in the folder"),
        {"-q,--quiet", &quiet_, "Prints errors only."}};
  }

  ExitStatus run(const Comm& comm) override {
    OutputFolder output(comm, folder_, comparison_kind, replace_if(overwrite_));
    output.reserve({"metrics.csv", "summary.csv", "summary.md", "summary.tex", "report.html",
                    "errors_[0-9]*.vtkhdf", "errors_[0-9]*.xdmf", "views/errors_[0-9]*.h5"});
    Comparison comparison;
    collectively(comm, [&] { comparison = open(); });
    check_each_frame(comm, std::ssize(comparison.times), [&](std::int64_t time) {
      for (std::size_t k = 0; k < comparison.contestants.size(); ++k) comparison.frame(k, time);
    });
    const Reruns reruns(reference_, reruns_, output);

    output.begin();
    std::ranges::copy(reruns.simulate(), std::back_inserter(noise_));
    if (reruns_ > 0) collectively(comm, [&] { comparison = open(); });
    score(comparison, output);
    on_root(comm, [&] { report(comparison, output); });
    return ExitStatus::done;
  }

 private:
  void check_arguments() const {
    if (every_ < 1) throw InputError("--every: give 1 or more");
    if (reruns_ < 0 || reruns_ > 100) throw InputError("--reruns: give a number from 0 to 100");
    if (!(scale_ >= 0 && scale_ < 1e12)) throw InputError("--scale: give a length above 0");
    if (!names_.empty() && names_.size() != paths_.size())
      throw InputError(fmt::format("--name: give one for each of the {} series", paths_.size()));
    if (!std::isfinite(viewpoint_.azimuth) || std::abs(viewpoint_.elevation) > 90)
      throw InputError("--azimuth, --elevation: give degrees, and an elevation from -90 to 90");
  }

  /// The last part of its path, unless another series has the same.
  std::string name_of(std::size_t k) const {
    if (!names_.empty()) return names_[k];
    const auto last_part = [](const std::string& path) {
      return (absolute(fs::path(path.empty() ? "." : path)) / "")
          .lexically_normal()
          .parent_path()
          .filename()
          .string();
    };
    return std::ranges::count(paths_, last_part(paths_[k]), last_part) == 1 ? last_part(paths_[k])
                                                                            : paths_[k];
  }

  Comparison open() const {
    check_arguments();
    Comparison comparison{{}, {}, {}, scale_};
    comparison.contestants.push_back({"reference", reference_});
    for (std::size_t k = 0; k < paths_.size(); ++k)
      comparison.contestants.push_back({name_of(k), paths_[k]});
    for (std::size_t k = 0; k < noise_.size(); ++k)
      comparison.contestants.push_back(
          {noise_.size() > 1 ? fmt::format("noise floor {}", k + 1) : "noise floor", noise_[k],
           true});
    line_up(comparison, options_, common_);
    for (std::size_t k = (comparison.times.size() - 1) % every_; k < comparison.times.size();
         k += every_) {
      if (comparison.times[k] >= from_ - 1e-9) comparison.scored.push_back(k);
    }
    if (comparison.scored.empty())
      throw InputError(fmt::format("--from: the last frame is at {:g} s; give an earlier time",
                                   comparison.times.back()));
    return comparison;
  }

  void report(const Comparison& comparison, OutputFolder& output) const {
    const TextTable summary = summary_table(comparison), order = ranking_table(comparison);
    const std::string text =
        summary.markdown() + (order.rows.size() > 1 ? "\n" + order.markdown() : "");
    output.write("metrics.csv", metrics_csv(comparison));
    output.write("summary.csv", summary_csv(comparison));
    output.write("summary.md", text);
    output.write("summary.tex", summary.latex());
    write_report(comparison, viewpoint_, output);
    if (quiet_) return;
    fmt::print("{}\n", text);
    for (const Contestant& each : std::span(comparison.contestants).subspan(1)) {
      if (std::isnan(each.measures.back().vertex_rms))
        fmt::print(
            "{} does not match the reference's mesh or rest shape, so it has no vertex error; "
            "--rest gives rest shapes.\n",
            printable(each.name));
    }
    fmt::print("The report is {}.\n", (output.path() / "report.html").string());
  }

  Words paths_, names_, noise_;
  std::string reference_, folder_;
  SeriesOptions options_;
  Viewpoint viewpoint_;
  double scale_ = 0;
  double from_ = -HUGE_VAL;
  int reruns_ = 0, every_ = 1;
  bool common_ = false, overwrite_ = false, quiet_ = false;
};

const CommandRegistration<Compare> compare_command{
    "compare", "Measures series of any resolution against a reference, and writes a report."};

}  // namespace
}  // namespace weft
