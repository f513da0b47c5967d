#include "analysis/bench/garments.hpp"

#include <fmt/format.h>

#include "analysis/resources.hpp"
#include "analysis/study/study_runner.hpp"
#include "framework/interfaces/object_kind.hpp"
#include "io/files.hpp"
#include "io/output/earlier_output.hpp"
#include "io/scenes/read_scene.hpp"
#include "io/scenes/toml_value.hpp"
#include "io/series/series.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

constexpr const char* case_file = "case.json";
// The share of the frames that is for training.
constexpr double training_share = 2.0 / 3;

/// Returns the scene file and the settings of a case. It builds the model once and throws `Error`
/// if that fails, so that a mistyped setting costs no earlier result.
Words scene_arguments(const GarmentBench& bench, const std::string& garment,
                      const std::string& fabric) {
  Words settings{"cloth.0.fabric=" + to_text(to_value(fabric))};
  if (!bench.clip.empty())
    settings.push_back("obstacle.0.clip=" +
                       to_text(to_value(absolute(fs::path(bench.clip)).string())));
  settings.insert(settings.end(), bench.overrides.begin(), bench.overrides.end());
  Words words{resource("configs/garments/" + garment + ".toml")};
  build_model(Comm::self(), read_scene(Comm::self(), words[0], settings));
  for (const std::string& setting : settings) words.push_back("--set=" + setting);
  return words;
}

/// The level in the last row of convergence.csv, and whether it has converged.
std::pair<int, bool> last_level(const fs::path& table) {
  const std::string text = read_file(table, 1 << 20),
                    row = text.substr(text.rfind('\n', text.size() - 2) + 1);
  return {std::stoi(row), row.find(",true,") != std::string::npos};
}

void make_case(const GarmentBench& bench, const std::string& name, const Words& scene,
               OutputFolder& output) {
  const Study study{{}, {}, 0, bench.launcher};
  // Until the case is whole again, its runs may be of different scenes, and must not be scored.
  fs::remove(output.add(name + "/" + case_file));
  const auto simulate = [&](const char* command, const std::string& part, const char* kind,
                            const Words& more) {
    const fs::path folder = absolute(output.add_folder(name + "/" + part, kind));
    Words words = scene;
    words.insert(words.begin(), command);
    words.insert(words.end(), more.begin(), more.end());
    words.insert(words.end(), {"-o", folder});
    carry_out_once(study, bench.ranks, words, output, name + "/" + part);
    return folder;
  };
  const fs::path coarse =
                     simulate("run", "coarse", run_kind, {"--set=cloth.0.membrane=tension-field"}),
                 dense = simulate("converge", "dense", "convergence",
                                  {"--set=track.series=" + to_text(to_value(coarse.string())),
                                   fmt::format("--levels={}", bench.most_levels), "--every=3",
                                   bench.has_no_rerun ? "--reruns=0" : "--reruns=1", "--resume",
                                   fmt::format("--scale={}", GarmentBench::wrinkle_scale)});
  const auto [level, is_converged] = last_level(dense / "convergence.csv");
  const std::vector<double> times = times_of(*open_series(coarse));
  const double test_time =
      times[static_cast<std::size_t>(training_share * static_cast<double>(times.size()))];

  const std::string reference = dense / fmt::format("level_{}", level);
  for (const auto& [part, limit] : {std::pair{"train", "until"}, {"test", "from"}}) {
    for (const std::string side : {"coarse", "dense"}) {
      const std::string folder = fmt::format("{}/pairs/{}-{}", name, part, side);
      Words words{"export",       side == "dense" ? reference : coarse.string(),
                  "--format=npz", fmt::format("--{}={}", limit, test_time),
                  "-o",           absolute(output.add(folder + "/frames.npz"))};
      if (side == "dense") words.push_back("--coarse=" + coarse.string());
      carry_out_once(study, 1, words, output, folder, scene);
    }
  }
  output.write(name + "/" + case_file, to_text(Json{{"level", level},
                                                    {"converged", is_converged},
                                                    {"has_rerun", !bench.has_no_rerun},
                                                    {"test_time", test_time}}));
}

}  // namespace

void make_garment_bench(const GarmentBench& bench, OutputFolder& output) {
  // All scenes are checked first, since a case may take hours.
  std::vector<std::tuple<std::string, std::string, Words>> cases;
  for (const std::string& garment : bench.garments) {
    for (const std::string& fabric : bench.fabrics)
      cases.emplace_back(garment, fabric, scene_arguments(bench, garment, fabric));
  }
  for (const auto& [garment, fabric, scene] : cases) {
    fmt::print("{} in {}\n", garment, fabric);
    make_case(bench, fmt::format("{}-{}", garment, fabric), scene, output);
  }
}

std::vector<GarmentCase> garment_cases(const fs::path& folder) {
  std::vector<GarmentCase> cases;
  std::error_code error;
  for (const fs::path& inner : fs::directory_iterator(folder, error)) {
    if (!exists(inner / case_file, error)) continue;
    try {
      const Json notes = Json::parse(read_file(inner / case_file, 1 << 16));
      const int level = notes.at("level");
      const fs::path whole = absolute(inner),
                     reference = whole / fmt::format("dense/level_{}", level);
      cases.push_back({inner.filename(), whole / "coarse", reference,
                       notes.value("has_rerun", true) ? reference.string() + "_rerun_1" : "", level,
                       notes.at("converged"), notes.at("test_time")});
    } catch (const Json::exception&) {
      throw InputError((inner / case_file).string() +
                       ": this is damaged; make the benchmark again");
    }
  }
  if (cases.empty())
    throw InputError(folder.string() +
                     ": this holds no benchmark; make one with 'weft bench garments'");
  std::ranges::sort(cases, {}, &GarmentCase::name);
  return cases;
}

}  // namespace weft
