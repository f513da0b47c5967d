#include "io/run/stop_signals.hpp"

#include <csignal>
#include <initializer_list>

namespace weft {
namespace {

volatile std::sig_atomic_t received = 0;

void note(int signal) { received = signal; }

}  // namespace

void catch_stop_signals() {
  for (const int signal : {SIGTERM, SIGUSR1, SIGINT}) {
    struct sigaction action{};
    action.sa_handler = note;
    action.sa_flags = static_cast<int>(signal == SIGINT ? SA_RESTART | SA_RESETHAND : SA_RESTART);
    sigaction(signal, &action, nullptr);
  }
}

const char* stop_signal() {
  if (received == 0) return nullptr;
  if (received == SIGINT) return "SIGINT";
  return received == SIGTERM ? "SIGTERM" : "SIGUSR1";
}

}  // namespace weft
