#pragma once

#include <optional>
#include <string>

namespace weft {

/// A request may have this many bytes in its body.
inline constexpr std::size_t most_request_bytes = 32 << 20;

/// The parts of a request that decide whether it is served. Each is empty if it was not given.
struct Credentials {
  std::string method, token, host, origin, content_length;
  /// Whether the body comes in chunks or compressed, so that its size is not known in advance.
  bool is_encoded = false;
};

struct Denial {
  int status;
  std::string reason;
};

/// Returns 128 random bits as text.
std::string new_token();

/// Says why a request is not served, if it is not. The host must be a name of the loopback
/// interface, so that no site can make its own name lead here. It may have any port, as it has
/// through a tunnel.
std::optional<Denial> deny(const Credentials& request, const std::string& token);

}  // namespace weft
