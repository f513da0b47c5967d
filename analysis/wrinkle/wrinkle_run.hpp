#pragma once

#include "analysis/wrinkle/wrinkle_settings.hpp"

namespace weft {

struct WrinkleJob {
  /// The last two may be empty. The body is a series, in place of the obstacles of a run.
  std::string series, rest, body;
  double frame_rate = 25;
  std::string method;
  Words overrides;
  std::string folder;
};

/// Collective. Reads the frames one at a time, and writes a run directory in place of any that is
/// in the folder. Gives a line that sums it up.
std::string add_wrinkles(const Comm& comm, const WrinkleJob& job);

}  // namespace weft
