#include "io/run/folder_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <thread>

namespace weft {
namespace {

constexpr int attempts = 100;
constexpr std::chrono::milliseconds pause_between{50};

int open_folder(const std::filesystem::path& folder) {
  return open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

}  // namespace

FolderLock::FolderLock(const Comm& comm, const std::filesystem::path& folder) {
  on_root(comm, [&] {
    descriptor_ = open_folder(folder);
    for (int attempt = 0; attempt < attempts; ++attempt) {
      if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
      std::this_thread::sleep_for(pause_between);
    }
    close(descriptor_);
    throw InputError(folder.string() +
                     ": another weft is writing here; wait for it, or stop it with SIGUSR1");
  });
}

FolderLock::~FolderLock() {
  if (descriptor_ >= 0) close(descriptor_);
}

FolderLock::Holder FolderLock::holder(const std::filesystem::path& folder) {
  const int descriptor = open_folder(folder);
  Holder found = Holder::none;
  if (flock(descriptor, LOCK_SH | LOCK_NB) != 0)
    found = errno == EWOULDBLOCK ? Holder::some : Holder::untold;
  if (descriptor >= 0) close(descriptor);
  return found;
}

}  // namespace weft
