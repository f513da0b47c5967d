#pragma once

#include "framework/parallel/comm.hpp"

namespace weft {

/// Collective. Simulates whatever scene the page sends through the first rank's socket, and sends
/// back its states, until that socket closes. `Command` in the page's protocol.ts lists what it
/// takes. Bad input and failed steps are reported to the page, and the engine goes on.
void run_engine(const Comm& comm, int socket);

}  // namespace weft
