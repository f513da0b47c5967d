#pragma once

namespace weft {

/// From now on SIGTERM, SIGUSR1 and SIGINT ask a run to stop in good order, and no longer end the
/// process. A second SIGINT still does.
void catch_stop_signals();

/// The name of the last such signal that this process got, or null.
const char* stop_signal();

}  // namespace weft
