#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>

namespace weft {

/// The list of the files that weft has written in a folder, which it keeps in `.weft-files` there.
/// It covers all but the files that `is_run_file` recognises. Only the holder of the folder's lock
/// may change it. Throws `Error`.
///
/// A file is listed before it is written, so a kill cannot leave one unlisted. Its digest is added
/// once it is complete. A file that no longer has that digest has been changed, and is the user's.
class Ledger {
 public:
  struct Entry {
    /// The kind of output that the file is part of, such as "comparison".
    std::string kind;
    /// For a subfolder that has an output of its own, the kind of that output.
    std::string inner_kind = {};
    /// 0 while the file may still be growing.
    std::uint64_t digest = 0;
  };

  explicit Ledger(std::filesystem::path folder);

  /// By path relative to the folder. None leads out of the folder.
  const std::map<std::string, Entry>& entries() const { return entries_; }
  /// Whether a file is listed, and is still as weft left it.
  bool vouches_for(const std::string& name) const;

  /// Lists files that are about to be written.
  void add(std::span<const std::string> names, const Entry& entry);
  /// Stores the digests of files that are now complete, and forgets those that were never written,
  /// with the empty folders that were made for them.
  void seal(std::span<const std::string> names);
  void forget(const std::string& kind);

 private:
  /// Rewrites the list, or removes it if it is empty.
  void save();

  std::filesystem::path folder_;
  std::map<std::string, Entry> entries_;
  /// Whether lines can be appended. An earlier writer may have been killed within a line.
  bool is_saved_ = false;
};

}  // namespace weft
