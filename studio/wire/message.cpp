#include "studio/wire/message.hpp"

#include <sys/socket.h>

#include <cerrno>

#include "framework/core/error.hpp"

namespace weft {
namespace {

using Lengths = std::array<std::uint32_t, 2>;

Lengths lengths_in(std::string_view bytes) {
  Lengths lengths{};
  std::memcpy(lengths.data(), bytes.data(), sizeof lengths);
  return lengths;
}

bool receive_all(int socket, std::span<char> rest) {
  while (!rest.empty()) {
    const ssize_t count = recv(socket, rest.data(), rest.size(), 0);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    if (count > 0) rest = rest.subspan(count);
  }
  return true;
}

}  // namespace

void Message::add(const std::string& name, const char* type, std::span<const std::byte> bytes) {
  if (body_.size() + bytes.size() > 1U << 30)
    throw InputError("a frame of over 1 GB is too large for a browser; open it in ParaView");
  header["arrays"][name] = {{"type", type}, {"offset", body_.size()}, {"count", bytes.size() / 4}};
  body_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
}

void Message::add(const std::string& name, std::span<const float> values) {
  add(name, "float", std::as_bytes(values));
}

void Message::add(const std::string& name, std::span<const std::int32_t> values) {
  add(name, "integer", std::as_bytes(values));
}

void Message::add(const std::string& name, std::span<const Vec3> points) {
  std::vector<float> values(3 * points.size());
  for (std::size_t k = 0; k < values.size(); ++k)
    values[k] = static_cast<float>(points[k / 3][static_cast<int>(k % 3)]);
  add(name, values);
}

std::string Message::bytes() const {
  std::string text = compact(header);
  // The page reads the arrays where they lie, so they must be aligned.
  text.resize((text.size() + 3) / 4 * 4, ' ');
  const Lengths lengths{static_cast<std::uint32_t>(text.size()),
                        static_cast<std::uint32_t>(body_.size())};
  return std::string(reinterpret_cast<const char*>(lengths.data()), sizeof lengths) + text + body_;
}

Json header_of(std::string_view bytes) {
  return Json::parse(bytes.substr(sizeof(Lengths), lengths_in(bytes)[0]));
}

std::string compact(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

bool send_message(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(count);
  }
  return true;
}

std::optional<std::string> receive_message(int socket) {
  std::string bytes(sizeof(Lengths), '\0');
  if (!receive_all(socket, bytes)) return std::nullopt;
  const auto [header, body] = lengths_in(bytes);
  bytes.resize(bytes.size() + header + body);
  if (!receive_all(socket, std::span(bytes).subspan(sizeof(Lengths)))) return std::nullopt;
  return bytes;
}

}  // namespace weft
