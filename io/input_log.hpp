#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <thread>

namespace weft {

/// Collects the files that this thread reads from its construction until `stop`, so that a command
/// can refuse to write over its own input. Any number of logs may be collecting at once.
class InputLog {
 public:
  InputLog();
  ~InputLog() { stop(); }
  InputLog(const InputLog&) = delete;
  InputLog& operator=(const InputLog&) = delete;

  void stop();

  /// Returns the files read so far, as absolute paths.
  const std::set<std::filesystem::path>& files() const { return files_; }
  /// Throws `InputError` if one of `outputs` is a logged file, under any name or link.
  void protect_from(std::span<const std::filesystem::path> outputs) const;

 private:
  friend void note_input(const std::filesystem::path& file);

  std::thread::id thread_ = std::this_thread::get_id();
  std::set<std::filesystem::path> files_;
};

/// Adds a file to the logs that are collecting. `read_file` and `read_part` call it. A reader that
/// opens a file by other means, or that will open it only later, must call it too. It throws
/// `InputError` for a file that `confine_inputs` rules out.
void note_input(const std::filesystem::path& file);

}  // namespace weft
