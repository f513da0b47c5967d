#include "studio/server/guards.hpp"

#include <fmt/format.h>

#include <charconv>
#include <random>

#include "framework/core/text.hpp"

namespace weft {
namespace {

/// Takes the same time wherever the two differ.
bool is_same_secret(const std::string& given, const std::string& secret) {
  if (given.size() != secret.size()) return false;
  int difference = 0;
  for (std::size_t k = 0; k < secret.size(); ++k) difference |= given[k] ^ secret[k];
  return difference == 0;
}

bool is_loopback(std::string host) {
  if (const std::size_t colon = host.find_last_not_of("0123456789");
      colon != std::string::npos && host[colon] == ':')
    host.resize(colon);
  return host == "127.0.0.1" || host == "[::1]" || lower_case(host) == "localhost";
}

}  // namespace

std::string new_token() {
  std::random_device chance;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", chance(), chance(), chance(), chance());
}

std::optional<Denial> deny(const Credentials& request, const std::string& token) {
  if (!is_loopback(request.host))
    return Denial{403,
                  "The studio answers only as 127.0.0.1 or localhost. From another machine, use an "
                  "SSH tunnel."};
  if (!request.origin.empty() && request.origin != "http://" + request.host)
    return Denial{403, "The studio answers only its own page."};
  if (!is_same_secret(request.token, token))
    return Denial{
        403,
        "The token is missing or out of date. Open the whole address that 'weft studio' printed."};
  if (request.method != "GET" && request.method != "POST")
    return Denial{405, "The studio takes only GET and POST."};
  const std::string& length = request.content_length;
  if (request.is_encoded || (request.method == "POST" && length.empty()))
    return Denial{411, "A request must state its length, and be sent as it is."};
  std::size_t bytes = 0;
  const auto [end, error] = std::from_chars(length.data(), length.data() + length.size(), bytes);
  if (!length.empty() &&
      (error != std::errc() || end != length.data() + length.size() || bytes > most_request_bytes))
    return Denial{413, fmt::format("A request may have up to {} MB.", most_request_bytes >> 20)};
  return std::nullopt;
}

}  // namespace weft
