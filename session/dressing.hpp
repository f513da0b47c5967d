#pragma once

#include <string>

#include "framework/model/scene.hpp"

namespace weft {

/// A garment, a body and a motion, as files that other programs have written.
struct Dressing {
  /// A mesh as worn, a pattern, or a run that has a garment.
  std::string garment;
  /// A rig, a sequence or a bare mesh.
  std::string body;
  /// Each of these is a key of the scene, which is left out if it is empty.
  std::string clip, start, stitches, rest = "texture", rest_scale, fabric;
  /// Of the mesh files.
  std::string units = "m", up = "y";
};

/// Makes the scene in which the garment is carried from the body as it is given into the first
/// frame of the motion, and then worn to its end. It opens the body's files. Throws `InputError`.
Scene dressed_scene(const Dressing& dressing, const Words& overrides);

}  // namespace weft
