#pragma once

#include <string>

#include "framework/parallel/comm.hpp"

namespace weft {

struct StudioOptions {
  /// The scene, run or pattern to open, which may be empty.
  std::string opened;
  /// See `ServerOptions`.
  int port = -1;
  bool opens_browser = true;
};

/// Collective. Prints the studio's address, and serves until a signal comes. The first rank is the
/// server. Ranks that a launcher has started are also the engine; otherwise that is a process of
/// its own.
void run_studio(const Comm& comm, const StudioOptions& options);

}  // namespace weft
