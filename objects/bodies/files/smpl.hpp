#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "framework/geometry/rig.hpp"

namespace weft {

// Body models in the layout of SMPL, SMPL-H and SMPL-X, and motions in that of AMASS, both as npz
// files. Each function throws `InputError`.

/// Makes the rig of a model for some shape coefficients, with its correctives. `axes` converts the
/// file's coordinates. With `may_cut`, coefficients that the model has no use for are dropped.
Rig read_smpl(const std::filesystem::path& path, const Mat3& axes, std::span<const double> shape,
              bool may_cut = false);

/// Returns the shape coefficients of a motion's actor, of which there may be none.
std::vector<double> read_amass_shape(const std::filesystem::path& path);

/// Makes a motion the clip of a rig that `read_smpl` has made with `axes`. `world` turns the
/// motion's coordinates into the scene's. Returns a line that describes it.
std::string play_amass(const std::filesystem::path& path, const Mat3& axes, const Mat3& world,
                       Rig& rig);

}  // namespace weft
