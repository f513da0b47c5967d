// Loaded with LD_PRELOAD, this makes a local disk act as NFS does when each rank is on a machine of
// its own. It applies to HDF5 files, and follows nfs(5) and flock(2):
//
// - A rank other than the first remembers which file a name stood for, as long as that file exists.
// - flock locks a file's bytes, and so conflicts with fcntl's locks.
//
// With WEFT_NFS_LOG, each rank lists its writes and syncs in a file of that name, followed by its
// number. With WEFT_NFS_LOSE, the second rank's writes to files with that text in their names are
// lost.

#include <dlfcn.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cstdarg>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>

namespace {

template <class Function>
Function* original(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

std::string variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_first_rank() { return variable("OMPI_COMM_WORLD_RANK").find_first_not_of('0') != 0; }

bool is_hdf5(const std::string& path) {
  return path.find(".h5") != std::string::npos || path.find(".vtkhdf") != std::string::npos;
}

std::string alias_of(int file) { return "/proc/self/fd/" + std::to_string(file); }

std::string name_of(int file) {
  std::error_code error;
  return std::filesystem::read_symlink(alias_of(file), error).filename();
}

void log(const std::string& action, int file, off_t offset, std::size_t count) {
  struct stat facts{};
  if (variable("WEFT_NFS_LOG").empty() || fstat(file, &facts) != 0) return;
  std::ofstream(variable("WEFT_NFS_LOG") + variable("OMPI_COMM_WORLD_RANK"), std::ios::app)
      << action << ' ' << name_of(file) << ' ' << facts.st_ino << ' ' << offset << ' ' << count
      << '\n';
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved.
extern "C" int open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const int mode = va_arg(rest, int);
  va_end(rest);
  const auto real_open = original<int(const char*, int, ...)>("open");
  if (!is_hdf5(path) || is_first_rank()) return real_open(path, flags, mode);

  static std::map<std::string, int> remembered;
  struct stat facts{};
  if (!remembered.contains(path) || fstat(remembered[path], &facts) != 0 || facts.st_nlink == 0)
    remembered[path] = real_open(path, O_PATH | O_CLOEXEC);
  return real_open(alias_of(remembered[path]).c_str(), flags, mode);
}

extern "C" int fstatfs(int file, struct statfs* facts) noexcept {
  const int result = original<int(int, struct statfs*)>("fstatfs")(file, facts);
  if (is_hdf5(name_of(file))) facts->f_type = NFS_SUPER_MAGIC;
  return result;
}

extern "C" int flock(int file, int operation) noexcept {
  struct flock whole{};
  whole.l_type = F_UNLCK;
  if ((operation & LOCK_SH) != 0) whole.l_type = F_RDLCK;
  if ((operation & LOCK_EX) != 0) whole.l_type = F_WRLCK;
  return fcntl(file, (operation & LOCK_NB) != 0 ? F_OFD_SETLK : F_OFD_SETLKW, &whole);
}

extern "C" ssize_t pwrite(int file, const void* bytes, std::size_t count, off_t offset) {
  log("write", file, offset, count);
  if (const std::string lost = variable("WEFT_NFS_LOSE");
      !lost.empty() && !is_first_rank() && name_of(file).find(lost) != std::string::npos)
    return static_cast<ssize_t>(count);
  return original<decltype(pwrite)>("pwrite")(file, bytes, count, offset);
}

extern "C" ssize_t pwrite64(int file, const void* bytes, std::size_t count, off_t offset) {
  return pwrite(file, bytes, count, offset);
}

extern "C" int fsync(int file) {
  log("sync", file, 0, 0);
  return original<decltype(fsync)>("fsync")(file);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
