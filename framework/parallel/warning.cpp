#include "framework/parallel/warning.hpp"

#include <fmt/format.h>

#include <set>

#include "framework/parallel/comm.hpp"

namespace weft {
namespace {

void print_once(const std::string& message) {
  static std::set<std::string> said;
  if (said.insert(message).second) fmt::print(stderr, "weft: warning: {}\n", message);
}

std::function<void(const std::string&)>& present_listener() {
  static std::function<void(const std::string&)> listener = print_once;
  return listener;
}

}  // namespace

void warn(const std::string& message) {
  if (!MpiSession::is_started() || Comm::world().is_root()) present_listener()(message);
}

void send_warnings_to(std::function<void(const std::string&)> listener) {
  present_listener() = std::move(listener);
}

}  // namespace weft
