#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "framework/core/noise.hpp"
#include "framework/driver/simulation.hpp"
#include "io/json.hpp"

namespace weft {

/// The plugin under test, and the ranks that test it.
struct Subject {
  Comm comm;
  std::string kind, name;
  /// Where inputs that fail are saved, or empty.
  std::filesystem::path folder = {};

  bool offers(const std::string& ability) const {
    return plugins().at(kind).at(name).abilities.has(ability);
  }
  /// Saves an input that fails, as JSON, and returns a clause that says where. Only the first rank
  /// does, so it suits checks that are the same on all.
  std::string save(const std::string& check, const Json& input) const;

  /// Collective over `on`. A scene with this plugin in it, and partners that it can work with.
  std::unique_ptr<Simulation> simulate(const Comm& on, const std::string& scene,
                                       std::vector<std::string> settings = {}) const;
};

struct ConformanceCheck {
  std::string promise;
  /// Collective. Returns what is wrong on this rank, or nothing.
  std::function<std::string(const Subject&)> perform;
};

/// Returns the checks that a plugin of the subject's kind must pass.
std::vector<ConformanceCheck> checks_for(const Subject& subject);
std::vector<ConformanceCheck> detector_checks();
std::vector<ConformanceCheck> wrinkle_checks();
std::vector<ConformanceCheck> skin_checks();
std::vector<ConformanceCheck> object_checks();
std::vector<ConformanceCheck> solver_checks();
std::vector<ConformanceCheck> untangle_checks();
std::vector<ConformanceCheck> ccd_checks(const Subject& subject);
std::vector<ConformanceCheck> material_checks(const Subject& subject);
std::vector<ConformanceCheck> motion_checks(const Subject& subject);

/// Collective. Performs a check, and gives every rank the first thing that any found wrong.
std::string failure_of(const ConformanceCheck& check, const Subject& subject);

/// Moves each cloth vertex by up to `size` along each axis, alike on any ranks.
void crumple(Simulation& simulation, double size, std::uint64_t seed);

/// Whether the owned vertices of a part have the same bits as in a simulation on one rank.
bool has_same_bits(const Model& part, std::span<const Vec3> values, const Model& whole,
                   std::span<const Vec3> expected);

}  // namespace weft
