#pragma once

#include <httplib.h>

namespace weft {

#ifdef CPPHTTPLIB_HEADER_MAX_COUNT
using BoundedServer = httplib::Server;
#else
/// Debian 12's release of the library reads a request's headers however long they are, and before
/// any guard sees them. This server stops reading at a limit, as later releases do by themselves.
class BoundedServer final : public httplib::Server {
  bool process_and_close_socket(socket_t socket) override;
};
#endif

}  // namespace weft
