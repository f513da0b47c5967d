#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "framework/driver/simulation.hpp"

namespace weft {

bool has_patterns(const Scene& scene);

/// Makes garments of a scene's patterns, round the obstacles as they stand at time 0, and over the
/// garments that it has already. Every function is collective, and throws `Stopped` on a stop
/// signal.
class Sewing {
 public:
  /// Meshes and places the panels. `say` is given a sentence for each result.
  Sewing(const Comm& comm, Scene scene, std::function<void(const std::string&)> say);

  /// Returns the simulation of the open panels.
  Simulation& simulation() { return *seaming_; }

  /// Draws the seams shut, and gives the scene with welded garments in place of its patterns. If a
  /// seam stalls, this throws `CollectiveError` and names it.
  Scene seam(std::span<Observer* const> observers = {});

 private:
  [[noreturn]] void blame_seam(const std::vector<double>& lengths) const;

  Comm comm_;
  Scene scene_;
  std::function<void(const std::string&)> say_;
  std::unique_ptr<Simulation> seaming_;
};

/// Returns a scene in which the sewn garments settle until they hang still, as `[sew]` says.
Scene fitting_scene(const Scene& sewn);

/// Collective. Returns a sewn scene in which the garments start as they hang at the end of that.
Scene fit(const Comm& comm, Scene scene, const std::function<void(const std::string&)>& say,
          std::span<Observer* const> observers = {});

/// Collective. The scene with its patterns sewn and fitted, or as it is if it has none.
Scene sew_and_fit(
    const Comm& comm, Scene scene,
    const std::function<void(const std::string&)>& say = [](const std::string&) {});

}  // namespace weft
