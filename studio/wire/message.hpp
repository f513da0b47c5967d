#pragma once

#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "framework/core/vec.hpp"
#include "io/json.hpp"

namespace weft {

/// What the page, the server and its workers send to each other: a JSON header, and arrays of
/// numbers. As bytes it is the lengths of the two as 32-bit integers, and then each in turn. The
/// header's key `arrays` gives each array's `type`, `offset` in bytes, and `count`.
class Message {
 public:
  Message() = default;
  explicit Message(Json given) : header(std::move(given)) {}

  void add(const std::string& name, std::span<const float> values);
  void add(const std::string& name, std::span<const std::int32_t> values);
  /// Stores three floats for each point.
  void add(const std::string& name, std::span<const Vec3> points);

  std::string bytes() const;

  Json header = Json::object();

 private:
  void add(const std::string& name, const char* type, std::span<const std::byte> bytes);

  std::string body_;
};

/// Returns the header of a message that is given as bytes.
Json header_of(std::string_view bytes);

/// Writes JSON on one line, with any bytes that are not UTF-8 replaced.
std::string compact(const Json& json);

/// Sends a message through a socket, and says whether the other end is still there.
bool send_message(int socket, std::string_view bytes);
/// Waits for the bytes of the next message. It returns nothing once the other end has closed, or
/// the socket's time limit has passed.
std::optional<std::string> receive_message(int socket);

}  // namespace weft
