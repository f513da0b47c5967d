#pragma once

#include <filesystem>
#include <optional>

#include "framework/core/registry.hpp"
#include "framework/interfaces/augmenter.hpp"

namespace weft {

struct WrinkleSettings {
  Factory<Augmenter> method;
  Fabric fabric;
  /// How far wrinkles stay from the body, in metres.
  double clearance = 1e-3;
  std::vector<Image> patterns = {};
  /// Whether the user has given one fabric for all the cloth.
  bool has_own_fabric = false;
  /// The vertices of the series at which wrinkles must end, if the user has listed them.
  std::optional<std::vector<VertexId>> held = {};
  /// The settings with every default filled in.
  Value resolved = {};
};

/// Each override is "key=value", for a parameter of the method or one of the members above. The
/// fabric is that of the first cloth if the series is a run, and cotton if not. Throws
/// `InputError`.
WrinkleSettings read_wrinkle_settings(const std::string& method, const Words& overrides,
                                      const std::filesystem::path& series);

}  // namespace weft
