#pragma once

#include <filesystem>
#include <vector>

namespace weft {

/// Keeps a second weft from writing into a folder, until it is destroyed or its process ends. One
/// rank holds it.
///
/// The lock is on an empty file, `.weft-lock`, because NFS shares the locks of files between
/// machines and not those of folders. A file system without locks gives no protection.
class FolderLock {
 public:
  /// Makes the folder if need be. It waits some seconds for a holder that is just ending, and then
  /// throws `InputError`, as it does if the folder cannot be written.
  explicit FolderLock(std::filesystem::path folder);
  /// Also removes the folders that the constructor made, if they are still empty.
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

  /// The folder stays from now on, even if it is empty.
  void keep_folder() { new_folders_.clear(); }

  enum class Holder { none, some, unknown };
  static Holder holder(const std::filesystem::path& folder);

 private:
  bool try_to_lock();

  std::filesystem::path folder_;
  /// The innermost comes first.
  std::vector<std::filesystem::path> new_folders_;
  int descriptor_ = -1;
};

}  // namespace weft
