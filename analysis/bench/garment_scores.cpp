#include "analysis/bench/garment_scores.hpp"

#include <fmt/format.h>

#include "analysis/compare/compare.hpp"
#include "analysis/resources.hpp"
#include "analysis/runs/stored_record.hpp"
#include "analysis/study/outside_program.hpp"
#include "analysis/study/study_runner.hpp"
#include "framework/core/cpu_clock.hpp"
#include "framework/core/registry.hpp"
#include "framework/interfaces/augmenter.hpp"
#include "io/csv.hpp"
#include "io/output/earlier_output.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

/// One method's frames for one case, and their CPU time if that is known.
struct Wrinkled {
  std::string name;
  fs::path series;
  std::optional<double> seconds;
};

double seconds_of(const fs::path& run) { return read_record(run).value("cpu_seconds", 0.0); }

Wrinkled by_method(const GarmentCase& garment, const std::string& method, OutputFolder& output) {
  const std::string name = garment.name + "/" + method;
  const fs::path folder = absolute(output.add_folder(name, run_kind));
  Words words{"wrinkle", garment.coarse, "--method", method, "-o", folder};
  if (std::ranges::count(plugins().at(Augmenter::kind).at(method).parameters, "refine",
                         &Parameter::name) > 0)
    words.push_back(fmt::format("--set=refine={}", garment.level));
  carry_out_once({}, 1, words, output, name);
  return {method, folder, seconds_of(folder)};
}

Wrinkled by_class(const GarmentCase& garment, const std::string& given, std::size_t number,
                  OutputFolder& output) {
  const std::string name = fmt::format("{}/class-{}", garment.name, number);
  const fs::path folder = absolute(output.add_folder(name, run_kind));
  run_outside({python_program(), resource("scripts/apply_wrinkles.py"), given, garment.coarse,
               std::to_string(garment.level), folder, installed("python")},
              output.add(name + "/log.txt"));
  return {given.substr(given.rfind(':') + 1), folder, seconds_of(folder)};
}

Wrinkled by_command(const GarmentCase& garment, const std::string& command, std::size_t number,
                    OutputFolder& output) {
  const std::string input = garment.name + "/input",
                    name = fmt::format("{}/command-{}", garment.name, number);
  const fs::path coarse = absolute(output.add(input + "/coarse.npz"));
  carry_out_once({}, 1, {"export", garment.coarse, "--format=npz", "-o", coarse}, output, input);
  const OutsideFolder frames(output, name + "/frames");
  const CpuClock clock;
  run_outside(shell_command(command, {coarse, frames.path()}), output.add(name + "/log.txt"));
  return {fmt::format("command {}", number), series_among(frames.path()), clock.elapsed()};
}

fs::path series_in(const fs::path& folder, const std::string& name) {
  for (const char* ending : {"", ".npz", ".pc2"}) {
    if (exists(folder / (name + ending))) return absolute(folder / (name + ending));
  }
  throw InputError(fmt::format(
      "{}: this has no frames for the case {}; add a folder or an npz file of that name",
      folder.string(), name));
}

std::vector<Wrinkled> wrinkle_case(const GarmentCase& garment, const WrinkleEntries& entries,
                                   OutputFolder& output) {
  std::vector<Wrinkled> all{by_method(garment, "subdivide", output)};
  for (const std::string& method : entries.methods) {
    if (method != "subdivide") all.push_back(by_method(garment, method, output));
  }
  for (const fs::path folder : entries.folders)
    all.push_back({weakly_canonical(folder).filename(), series_in(folder, garment.name), {}});
  for (std::size_t k = 0; k < entries.classes.size(); ++k)
    all.push_back(by_class(garment, entries.classes[k], k + 1, output));
  for (std::size_t k = 0; k < entries.commands.size(); ++k)
    all.push_back(by_command(garment, entries.commands[k], k + 1, output));
  return all;
}

void add_rows(const GarmentCase& garment, std::span<const Wrinkled> all, const fs::path& report,
              TextTable& table) {
  auto summary = read_number_table(report / "summary.csv");
  const double coarse = seconds_of(garment.coarse), dense = seconds_of(garment.reference);
  // The methods' rows are followed by that of the rerun.
  for (std::size_t k = 0; k < all.size() + (garment.rerun.empty() ? 0 : 1); ++k) {
    Words& row =
        table.rows.emplace_back(Words{garment.name, k < all.size() ? all[k].name : "noise floor",
                                      garment.is_converged ? "yes" : "no"});
    for (const char* error : {"spectrum_error", "curvature_distance"})
      row.push_back(fmt::format("{:.2f}", summary.at(error).at(k) / summary.at(error).at(0)));
    row.push_back(fmt::format("{:.0f}", summary.at("intersections").at(k)));
    row.push_back(k < all.size() && all[k].seconds && dense > 0
                      ? fmt::format("{:.3f}", (coarse + *all[k].seconds) / dense)
                      : "");
  }
}

}  // namespace

TextTable score_on_garments(std::span<const GarmentCase> cases, const WrinkleEntries& entries,
                            OutputFolder& output) {
  for (const GarmentCase& garment : cases) {
    for (const std::string& folder : entries.folders) series_in(folder, garment.name);
  }
  TextTable table{
      {{"case", "method", "converged", "spectrum", "curvature", "intersections", "cost"}}};
  table.text_columns = 3;
  for (const GarmentCase& garment : cases) {
    const std::vector<Wrinkled> all = wrinkle_case(garment, entries, output);
    const std::string name = garment.name + "/report";
    const fs::path report = absolute(output.add_folder(name, comparison_kind));
    Words words{"compare",
                "--reference",
                garment.reference,
                "-o",
                report,
                "--common",
                fmt::format("--from={}", garment.test_time),
                fmt::format("--every={}", entries.every),
                fmt::format("--scale={}", GarmentBench::wrinkle_scale)};
    if (!garment.rerun.empty()) words.insert(words.end(), {"--noise", garment.rerun});
    for (const Wrinkled& each : all)
      words.insert(words.end(), {each.series, "--name=" + each.name});
    carry_out_once({}, 1, words, output, name);
    add_rows(garment, all, report, table);
  }
  return table;
}

}  // namespace weft
