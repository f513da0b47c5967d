// Loaded with LD_PRELOAD, this spoils write number WEFT_FAULT_AT into WEFT_FAULT_FOLDER. With
// WEFT_FAULT=kill the process dies in it; otherwise the disk is full from then on.
#include <dlfcn.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <string>

namespace {

constexpr std::size_t page = 4096;

bool is_watched(int file) {
  std::error_code error;
  const std::string path =
      std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(file), error);
  const char* const folder = std::getenv("WEFT_FAULT_FOLDER");
  return folder != nullptr && path.starts_with(folder);
}

/// `write(count)` does the real thing. The kernel can be stopped between pages, and not within one.
template <class Write>
ssize_t spoiled(int file, std::size_t count, Write&& write) {
  static long writes = 0;
  const char *const kind = std::getenv("WEFT_FAULT"), *const at = std::getenv("WEFT_FAULT_AT");
  if (kind == nullptr || at == nullptr || !is_watched(file) || ++writes < std::atol(at))
    return write(count);
  if (std::string(kind) == "kill") {
    if (count > page) write(count / 2);
    std::raise(SIGKILL);
  }
  errno = ENOSPC;
  return -1;
}

template <class Function>
Function* original(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved.
extern "C" ssize_t write(int file, const void* bytes, std::size_t count) {
  return spoiled(file, count,
                 [&](std::size_t n) { return original<decltype(write)>("write")(file, bytes, n); });
}

extern "C" ssize_t pwrite(int file, const void* bytes, std::size_t count, off_t offset) {
  return spoiled(file, count, [&](std::size_t n) {
    return original<decltype(pwrite)>("pwrite")(file, bytes, n, offset);
  });
}

extern "C" ssize_t pwrite64(int file, const void* bytes, std::size_t count, off_t offset) {
  return pwrite(file, bytes, count, offset);
}

extern "C" ssize_t writev(int file, const iovec* parts, int count) {
  return spoiled(file, 0, [&](std::size_t) {
    return original<decltype(writev)>("writev")(file, parts, count);
  });
}

extern "C" ssize_t pwritev(int file, const iovec* parts, int count, off_t offset) {
  return spoiled(file, 0, [&](std::size_t) {
    return original<decltype(pwritev)>("pwritev")(file, parts, count, offset);
  });
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
