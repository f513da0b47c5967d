#pragma once

#include "framework/core/setting.hpp"
#include "io/output/output_folder.hpp"

namespace weft {

/// Returns the words that have a shell run a command of the user's. The arguments follow it, and
/// stay plain text.
Words shell_command(const std::string& command, const Words& arguments);

/// Runs a program, and throws `RunError` unless it succeeds. What it prints goes to the log.
void run_outside(const Words& words, const std::filesystem::path& log);

/// An empty subfolder of an output, for a program whose files weft cannot name ahead. They become
/// part of the output when this is destroyed. It is for the first rank alone, and throws `Error`.
class OutsideFolder {
 public:
  OutsideFolder(OutputFolder& output, std::string name);
  ~OutsideFolder();
  OutsideFolder(const OutsideFolder&) = delete;
  OutsideFolder& operator=(const OutsideFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  Words files() const;

  OutputFolder& output_;
  std::string name_;
  std::filesystem::path path_;
};

/// Returns the series that a program has left in a folder: frames.npz, or else the folder itself.
std::filesystem::path series_among(const std::filesystem::path& folder);

}  // namespace weft
