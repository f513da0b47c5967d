#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "framework/driver/simulation.hpp"

namespace weft {

/// Collective. From the text of a scene file, to which a long `[time]` is added.
std::unique_ptr<Simulation> simulate(const Comm& comm, const std::string& scene,
                                     const std::vector<std::string>& overrides = {});

/// Collective. Returns the last step's report.
StepReport take_steps(Simulation& simulation, int count);

/// Collective. The values of all ranks' owned vertices, by id, with every bit kept.
std::vector<Vec3> by_id(const Model& model, std::span<const Vec3> values);
std::vector<Vec3> positions(Simulation& simulation);

/// Moves each cloth vertex by up to `size` along each axis, the same on any rank count.
void jiggle(Simulation& simulation, double size, std::uint64_t seed);

double largest_distance(std::span<const Vec3> a, std::span<const Vec3> b);
Vec3 mean(std::span<const Vec3> values);

/// Two crossed sheets within range of each other and of a ball, a rod and a slope.
extern const char* const touching_scene;

/// A file in a folder of this process's own, which goes when the process ends.
std::filesystem::path scratch_file(const std::string& name, const std::string& content);

}  // namespace weft
