#include "studio/server/bounded_server.hpp"

#include <algorithm>
#include <string_view>

#include "studio/server/guards.hpp"

namespace weft {

#ifndef CPPHTTPLIB_HEADER_MAX_COUNT
namespace {

constexpr std::size_t most_header_bytes = 64 << 10;

class BoundedStream final : public httplib::Stream {
 public:
  explicit BoundedStream(socket_t socket) : socket_(socket) {}

  bool is_readable() const override { return true; }
  bool is_writable() const override { return true; }
  socket_t socket() const override { return socket_; }
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}

  ssize_t read(char* bytes, std::size_t count) override {
    if (allowance == 0) return -1;
    if (unread_.empty()) {
      const ssize_t received = recv(socket_, buffer_.data(), buffer_.size(), 0);
      if (received <= 0) return received;
      unread_ = {buffer_.data(), static_cast<std::size_t>(received)};
    }
    count = unread_.copy(bytes, std::min(count, allowance));
    unread_.remove_prefix(count);
    allowance -= count;
    return static_cast<ssize_t>(count);
  }
  ssize_t write(const char* bytes, std::size_t count) override {
    return send(socket_, bytes, count, MSG_NOSIGNAL);
  }

  /// How many more bytes may be read.
  std::size_t allowance = 0;

 private:
  socket_t socket_;
  std::array<char, 16384> buffer_{};
  std::string_view unread_;
};

}  // namespace

bool BoundedServer::process_and_close_socket(socket_t socket) {
  const timeval reading{read_timeout_sec_, 0}, writing{write_timeout_sec_, 0};
  setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &reading, sizeof reading);
  setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &writing, sizeof writing);
  BoundedStream stream(socket);
  for (bool is_closed = false; !is_closed && svr_sock_ != INVALID_SOCKET;) {
    stream.allowance = most_header_bytes;
    const auto allow_body = [&](httplib::Request&) { stream.allowance = most_request_bytes + 1; };
    if (!process_request(stream, false, is_closed, allow_body) || stream.allowance == 0) break;
  }
  return close(socket) == 0;
}
#endif

}  // namespace weft
