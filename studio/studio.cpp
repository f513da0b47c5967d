#include "studio/studio.hpp"

#include <fmt/format.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <thread>

#include "framework/core/text.hpp"
#include "io/files.hpp"
#include "io/input_rules.hpp"
#include "io/process.hpp"
#include "studio/engine/engine.hpp"
#include "studio/server/server.hpp"
#include "studio/server/workspace.hpp"

namespace weft {
namespace {

std::atomic<bool> is_interrupted = false;

/// The handler keeps clear of `note_stop_signal`, which the engine uses to cancel its own work.
void catch_interruptions() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP})
    std::signal(signal, [](int) { is_interrupted = true; });
  std::signal(SIGPIPE, SIG_IGN);
}

void require_openable(const std::filesystem::path& path) {
  std::error_code error;
  const std::string extension = lower_case(path.extension().string());
  if (!exists(path, error))
    throw InputError(path.string() +
                     ": there is no such scene, run or pattern; check the path, or leave it out to "
                     "begin with nothing");
  if (!is_directory(path, error) && extension != ".toml" && extension != ".json" &&
      extension != ".dxf")
    throw InputError(path.string() +
                     ": the studio cannot open this; name a run's folder, a .toml scene or "
                     "pattern, or a .json or .dxf pattern");
}

/// Opens the page in the user's browser. Other users can read the arguments of any program, so the
/// address goes by way of a private file, which lasts as long as this does.
class Browser {
 public:
  explicit Browser(const std::string& address) {
    if ((std::getenv("DISPLAY") == nullptr && std::getenv("WAYLAND_DISPLAY") == nullptr) ||
        !is_on_path("xdg-open"))
      return;
    std::error_code error;
    create_directories(confined(studio_folder), error);
    std::string name = confined(studio_folder) / "open-XXXXXX.html";
    const int file = mkstemps(name.data(), 5);
    if (file < 0) return;
    close(file);
    file_ = name;
    std::ofstream(file_) << "<!doctype html><meta http-equiv=refresh content='0;url=" << address
                         << "'>\n";
    Process({"setsid", "--fork", "xdg-open", file_}, "add --no-browser", "/dev/null",
            Process::Environment::original)
        .wait();
  }

  ~Browser() {
    std::error_code error;
    if (std::filesystem::remove(file_, error)) std::filesystem::remove(file_.parent_path(), error);
  }
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;

 private:
  std::filesystem::path file_;
};

}  // namespace

void run_studio(const Comm& comm, const StudioOptions& options) {
  // A scene could otherwise have a library loaded from there.
  unsetenv("WEFT_PLUGIN_PATH");
  collectively(comm, [&] {
    if (!options.opened.empty()) require_openable(options.opened);
    if (!comm.is_root()) confine_inputs(studio_places(options.opened));
  });
  const bool is_launched =
      comm.size() > 1 || std::getenv("PMIX_RANK") != nullptr || std::getenv("PMI_RANK") != nullptr;
  std::array<int, 2> ends{-1, -1};
  std::optional<StudioServer> server;
  std::optional<Browser> browser;
  catch_interruptions();
  on_root(comm, [&] {
    if (is_launched && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      throw RunError("no socket can be opened; raise the limit on open files");
    server.emplace(ServerOptions{options.opened, options.port, ends[0]});
    fmt::print("The studio is at {}\n", server->address());
    std::fflush(stdout);
    if (options.opens_browser) browser.emplace(server->address());
  });
  const std::jthread waiter([&] {
    while (server && !is_interrupted) std::this_thread::sleep_for(std::chrono::milliseconds(50));
    server.reset();
  });
  if (is_launched) run_engine(comm, ends[1]);
}

}  // namespace weft
