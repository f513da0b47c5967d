#include "analysis/conformance/conformance.hpp"

#include <map>

#include "framework/geometry/shapes.hpp"
#include "io/output/output_folder.hpp"
#include "io/scenes/plugin_choice.hpp"
#include "io/scenes/read_scene.hpp"
#include "objects/cloth/tracked_series.hpp"

namespace weft {
namespace {

std::string setting_for(const std::string& kind, const std::string& name) {
  const std::string value = "=" + to_text(to_value(name));
  if (kind == "integrator") return kind + value;
  if (kind == "solver" || kind == "preconditioner") return "integrator." + kind + value;
  if (kind == "rod") return "hair.0.rod" + value;
  return (kind == "membrane" || kind == "bending" ? "cloth.0." : "collision.") + kind + value;
}

/// For an effect that tracks a series.
class SinkingFloor final : public TrackedSeries {
 public:
  Mesh rest() const override { return square_mesh({}, {0, 0, 1}, 1); }
  std::vector<std::int32_t> objects() const override { return {}; }
  std::vector<Vec3> positions(double time) override {
    return square_mesh({0, 0, -time}, {0, 0, 1}, 1).points;
  }
};

/// The defaults first, and a response that does nothing last.
std::vector<Words> partner_choices() {
  std::vector<Words> choices{{}};
  for (const bool is_idle : {false, true}) {
    for (const auto& [response, first] : plugins().at("response")) {
      for (const auto& [integrator, second] : plugins().at("integrator")) {
        if ((response == "none") == is_idle)
          choices.push_back(
              {setting_for("response", response), setting_for("integrator", integrator)});
      }
    }
  }
  return choices;
}

}  // namespace

std::unique_ptr<Simulation> Subject::simulate(const Comm& on, const std::string& scene,
                                              std::vector<std::string> settings) const {
  if (kind != "effect" && kind != "object")
    settings.insert(settings.begin(), setting_for(kind, name));
  std::string refusal;
  for (Words all : partner_choices()) {
    all.insert(all.end(), settings.begin(), settings.end());
    try {
      Scene parsed = parse_scene("time.duration = 100\n" + scene, "conformance", all);
      if (kind == "effect")
        parsed.tables["track"] =
            TrackSpec{"conformance", [] { return std::make_unique<SinkingFloor>(); }};
      return std::make_unique<Simulation>(on, std::move(parsed));
    } catch (const Mismatch& mismatch) {
      if (refusal.empty()) refusal = mismatch.what();
    }
  }
  throw CollectiveError(ExitStatus::failed, refusal);
}

std::string Subject::save(const std::string& check, const Json& input) const {
  if (folder.empty() || !comm.is_root()) return "";
  const std::string file = fmt::format("{}-{}-{}.json", kind, name, check);
  OutputFolder output(Comm::self(), folder, "input that fails " + file, IfThere::replace);
  output.reserve({file});
  output.begin();
  output.write(file, to_text(input));
  return "; the smallest input that fails is " + (folder / file).string();
}

std::vector<ConformanceCheck> checks_for(const Subject& subject) {
  if (subject.kind == "detector") return detector_checks();
  if (subject.kind == "wrinkle") return wrinkle_checks();
  if (subject.kind == "skin") return skin_checks();
  if (subject.kind == "untangle") return untangle_checks();
  if (subject.kind == "object") return object_checks();
  if (subject.kind == "solver" || subject.kind == "preconditioner") return solver_checks();
  if (subject.kind == "ccd") return ccd_checks(subject);
  if (subject.kind == "integrator" || subject.kind == "response") return motion_checks(subject);
  return material_checks(subject);
}

std::string failure_of(const ConformanceCheck& check, const Subject& subject) {
  try {
    const std::string failure = check.perform(subject);
    fail_together(subject.comm,
                  failure.empty() ? std::nullopt : std::optional<Error>(RunError(failure)));
  } catch (const CollectiveError& error) {
    return error.what();
  }
  return "";
}

void crumple(Simulation& simulation, double size, std::uint64_t seed) {
  const Model& model = simulation.model();
  for (LocalIndex v = 0; v < model.first_obstacle_vertex(); ++v) {
    const Vec3 shift = size * noise_vector(seed, model.mesh.vertices[v].id);
    simulation.state().x[v] += model.mesh.vertices[v].is_extra() ? Vec3{shift.x, 0, 0} : shift;
  }
}

bool has_same_bits(const Model& part, std::span<const Vec3> values, const Model& whole,
                   std::span<const Vec3> expected) {
  std::map<VertexId, Vec3> by_id;
  for (LocalIndex v = 0; v < whole.owned_count(); ++v)
    by_id[whole.mesh.vertices[v].id] = expected[v];
  for (LocalIndex v = 0; v < part.owned_count(); ++v) {
    if (by_id.at(part.mesh.vertices[v].id) != values[v]) return false;
  }
  return true;
}

}  // namespace weft
