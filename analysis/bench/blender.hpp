#pragma once

#include "analysis/bench/scene_bench.hpp"
#include "framework/model/scene.hpp"

namespace weft {

/// Collective. Reserves the names that `time_blender` uses within the run of this name.
void reserve_for_blender(OutputFolder& output, const std::string& run);

/// Gives Blender's cloth the first frame of a run of the scene, on one thread, and keeps its frames
/// in the run's folder "blender". Returns nothing if Blender is not on the PATH, or if the scene
/// has more than free cloth that starts at rest and still obstacles. Throws `RunError` if Blender
/// fails.
std::optional<Timing> time_blender(const Scene& scene, OutputFolder& output, const std::string& run,
                                   int repeats);

}  // namespace weft
