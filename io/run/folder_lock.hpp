#pragma once

#include <filesystem>

#include "framework/parallel/comm.hpp"

namespace weft {

/// Keeps a second weft out of a run directory, for as long as it and its process live. A file
/// system without locks, or one whose locks stay on one machine, gives no such protection.
class FolderLock {
 public:
  /// Collective. Gives a process that is just ending some seconds, and then refuses the folder as
  /// bad input.
  FolderLock(const Comm& comm, const std::filesystem::path& folder);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

  enum class Holder { none, some, untold };
  static Holder holder(const std::filesystem::path& folder);

 private:
  int descriptor_ = -1;
};

}  // namespace weft
