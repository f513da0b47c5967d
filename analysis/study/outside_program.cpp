#include "analysis/study/outside_program.hpp"

#include "io/files.hpp"
#include "io/process.hpp"

namespace weft {

namespace fs = std::filesystem;

Words shell_command(const std::string& command, const Words& arguments) {
  Words words{"sh", "-c", "exec " + command + R"( "$@")", "sh"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

void run_outside(const Words& words, const fs::path& log) {
  if (Process(words, "install it", log, Process::Environment::original).wait() != 0)
    throw RunError("the program has failed; see " + log.string());
}

OutsideFolder::OutsideFolder(OutputFolder& output, std::string name)
    : output_(output), name_(std::move(name)), path_(absolute(output.path() / name_)) {
  const Words earlier = files();
  for (const std::string& file : earlier) {
    if (!output.is_earlier(file))
      throw InputError((output.path() / file).string() +
                       ": this is in the way of a program's files; move it");
  }
  for (const std::string& file : earlier) fs::remove(output.path() / file);
  make_folder(path_);
}

OutsideFolder::~OutsideFolder() {
  try {
    output_.add(files());
  } catch (const std::exception&) {
    return;  // Files that are not listed are only never replaced.
  }
}

Words OutsideFolder::files() const {
  Words names;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path_, error)) {
    if (!entry.is_directory()) names.push_back(name_ / entry.path().lexically_relative(path_));
  }
  return names;
}

fs::path series_among(const fs::path& folder) {
  return exists(folder / "frames.npz") ? folder / "frames.npz" : folder;
}

}  // namespace weft
