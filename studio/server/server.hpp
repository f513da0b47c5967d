#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace weft {

struct ServerOptions {
  /// The scene, run or pattern that the page opens first. It may be empty.
  std::string opened;
  /// 0 takes any free port. A negative one takes the usual port, or any other if that is in use.
  int port = -1;
  /// The socket of an engine that is running already, or -1.
  int engine = -1;
};

/// Serves the studio's page on the loopback interface, from threads of its own, while it lives. It
/// confines this process's inputs to the working folder and what is `opened`.
class StudioServer {
 public:
  /// Throws `InputError` if the port is in use, or the page has not been built.
  explicit StudioServer(const ServerOptions& options);
  ~StudioServer();
  StudioServer(const StudioServer&) = delete;
  StudioServer& operator=(const StudioServer&) = delete;

  /// The address of the page, with its token.
  std::string address() const;

 private:
  class Site;
  std::unique_ptr<Site> site_;
};

/// Returns the places that the studio may read and write: the working folder, and what is opened.
std::vector<std::filesystem::path> studio_places(const std::string& opened);

}  // namespace weft
