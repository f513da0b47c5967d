#pragma once

#include <filesystem>

#include "framework/core/error.hpp"
#include "framework/core/setting.hpp"

namespace weft {

/// Plugins that are each sound, but cannot work together.
class Mismatch : public InputError {
 public:
  using InputError::InputError;
};

/// Loads the libraries under a scene's key `plugins`, and then lists there all that are loaded.
void load_libraries(const Setting& root, const std::filesystem::path& folder);

/// Of a scene whose integrator has been read.
bool integrator_offers(const Value& scene, const char* ability);

/// Throws `Mismatch` unless the scene's integrator, detector, CCD and response offer all that they
/// need of each other.
void require_match(const Setting& root);

}  // namespace weft
