#include "io/output/folder_lock.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstring>
#include <thread>
#include <utility>

#include "framework/core/error.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

constexpr const char* lock_file = ".weft-lock";
constexpr int attempts = 100;
constexpr std::chrono::milliseconds pause_between{50};

/// The folder and those of its parents that do not exist yet.
std::vector<fs::path> missing_folders(const fs::path& folder) {
  std::vector<fs::path> missing;
  std::error_code error;
  fs::path nearest = folder;
  for (; !exists(nearest, error) && nearest.has_relative_path(); nearest = nearest.parent_path())
    missing.push_back(nearest);
  if (!is_directory(nearest, error) || access(nearest.c_str(), W_OK | X_OK) != 0)
    throw InputError(
        fmt::format("{}: this {}; {}choose another folder for the output", nearest.string(),
                    is_directory(nearest, error) ? "folder cannot be written" : "is not a folder",
                    is_directory(nearest, error) ? "change its permissions, or " : ""));
  return missing;
}

}  // namespace

FolderLock::FolderLock(fs::path folder) : folder_(std::move(folder)) {
  if (folder_.empty()) throw InputError("the output folder has no name; give one after -o");
  // A program may change its working directory while it holds the lock.
  folder_ = absolute(folder_);
  new_folders_ = missing_folders(folder_);
  for (int attempt = 1; !try_to_lock(); ++attempt) {
    if (attempt == attempts)
      throw InputError(folder_.string() +
                       ": another weft is writing here; wait for it, or stop it with SIGUSR1");
    std::this_thread::sleep_for(pause_between);
  }
}

bool FolderLock::try_to_lock() {
  std::error_code error;
  create_directories(folder_, error);
  const fs::path file = folder_ / lock_file;
  const int descriptor = open(file.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
  if (descriptor < 0 && errno == ENOENT && !error) return false;  // the holder removed the folder
  if (descriptor < 0)
    throw InputError(fmt::format("{}: cannot be written ({}); choose another folder for the output",
                                 file.string(), error ? error.message() : std::strerror(errno)));

  // The last holder removes the file, so the one that was opened may no longer have the name.
  struct stat opened{}, named{};
  if ((flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) &&
      fstat(descriptor, &opened) == 0 && stat(file.c_str(), &named) == 0 &&
      opened.st_ino == named.st_ino) {
    descriptor_ = descriptor;
    return true;
  }
  close(descriptor);
  return false;
}

FolderLock::~FolderLock() {
  if (std::error_code error; is_empty(folder_ / lock_file, error))
    fs::remove(folder_ / lock_file, error);
  close(descriptor_);
  for (const fs::path& folder : new_folders_) rmdir(folder.c_str());
}

FolderLock::Holder FolderLock::holder(const fs::path& folder) {
  const int descriptor = open((folder / lock_file).c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return errno == ENOENT ? Holder::none : Holder::unknown;
  Holder found = Holder::none;
  if (flock(descriptor, LOCK_SH | LOCK_NB) != 0)
    found = errno == EWOULDBLOCK ? Holder::some : Holder::unknown;
  close(descriptor);
  return found;
}

}  // namespace weft
