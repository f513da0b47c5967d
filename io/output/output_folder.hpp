#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "framework/parallel/comm.hpp"
#include "io/input_log.hpp"
#include "io/output/folder_lock.hpp"
#include "io/output/ledger.hpp"

namespace weft {

/// What a command does about the output of an earlier command of its kind.
enum class IfThere {
  refuse,
  replace,
  /// It goes on from it, as a resumed run or a study does.
  keep,
};
inline IfThere replace_if(bool overwrite) { return overwrite ? IfThere::replace : IfThere::refuse; }

/// A folder that a command writes into. Every command follows the same steps:
///
/// 1. It constructs this, which takes the folder's lock, and calls `reserve`.
/// 2. It reads and checks all of its input. The files that it reads are logged.
/// 3. It calls `begin`, which is the first call that changes anything.
/// 4. It gets the path of each file from `add`, except for those of `run_file_names`.
///
/// So a refusal loses nothing, no file is removed or replaced unless weft wrote it, and none that
/// is an input.
class OutputFolder {
 public:
  /// Collective. `kind` names the output, such as "comparison"; outputs of different kinds may
  /// share a folder. A folder that is locked or cannot be written is refused as bad input.
  OutputFolder(Comm comm, std::filesystem::path path, std::string kind, IfThere if_there);
  /// Stores the digests of the files that were added, so their writers must have ended.
  ~OutputFolder();
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;

  const Comm& comm() const { return comm_; }
  const std::filesystem::path& path() const { return path_; }

  /// Collective. Refuses the folder if someone else's file is in the way of the output, or if an
  /// input that has been read so far would be lost. The
  /// patterns are those of the shell, such as "maps/*.png", and are matched within `subfolder`.
  /// One that ends in a slash only needs a folder of that name.
  void reserve(const std::vector<std::string>& patterns, const std::string& subfolder = "");
  /// Collective. Refuses the folder if an input would be lost, and otherwise removes the earlier
  /// output if it is to be replaced. A second call does nothing. The file named `spared` stays, for
  /// the caller to replace in one step.
  void begin(const std::string& spared = "");

  // The rest are for the first rank alone, and throw `Error`.

  /// Whether a file belongs to the earlier output.
  bool is_earlier(const std::filesystem::path& name) const {
    return std::ranges::binary_search(earlier_, path_ / name);
  }

  /// Lists files that any rank or another program is about to write, and makes their folders.
  void add(const std::vector<std::string>& names);
  /// The same for one file, whose path it returns.
  std::filesystem::path add(const std::string& name);
  void write(const std::string& name, std::string_view content);
  /// Lists a subfolder that will get an output of its own, so that it is replaced with this one.
  std::filesystem::path add_folder(const std::string& name, const std::string& inner_kind);
  /// A path for a file that explains a refusal, which may be written before `begin`. It is like
  /// `name`, and is free. The next `begin` in this folder removes the file.
  std::filesystem::path add_diagnosis(const std::filesystem::path& name);

 private:
  [[noreturn]] void refuse_earlier(const std::filesystem::path& file) const;
  void remove_diagnoses();

  Comm comm_;
  std::filesystem::path path_;
  std::string kind_;
  IfThere if_there_;
  InputLog inputs_;
  bool has_begun_ = false;

  // On the first rank.
  std::optional<FolderLock> lock_;
  std::optional<Ledger> ledger_;
  /// The files of the earlier output, sorted.
  std::vector<std::filesystem::path> earlier_;
  std::vector<std::string> added_;
};

/// For a command whose output is one file that the user has named. Throws `InputError` if that is a
/// folder or an input, or if it exists and `overwrite` is not set. Call it on one rank, once
/// the inputs have been opened.
void check_output_file(const std::filesystem::path& file, bool overwrite, const InputLog& inputs);

}  // namespace weft
