#include "io/input_log.hpp"

#include <sys/stat.h>

#include <mutex>
#include <optional>
#include <utility>

#include "framework/core/error.hpp"
#include "io/input_rules.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

std::mutex guard;
std::set<InputLog*> collecting;

using FileIdentity = std::pair<dev_t, ino_t>;

std::optional<FileIdentity> identity_of(const fs::path& file) {
  struct stat facts{};
  if (stat(file.c_str(), &facts) != 0) return std::nullopt;
  return FileIdentity{facts.st_dev, facts.st_ino};
}

}  // namespace

InputLog::InputLog() {
  const std::lock_guard lock(guard);
  collecting.insert(this);
}

void InputLog::stop() {
  const std::lock_guard lock(guard);
  collecting.erase(this);
}

void InputLog::protect_from(std::span<const fs::path> outputs) const {
  if (outputs.empty()) return;
  std::set<FileIdentity> inputs;
  for (const fs::path& file : files_) {
    if (const std::optional<FileIdentity> identity = identity_of(file)) inputs.insert(*identity);
  }
  for (const fs::path& output : outputs) {
    if (const std::optional<FileIdentity> identity = identity_of(output);
        identity && inputs.contains(*identity))
      throw InputError(output.string() +
                       ": the output would change the input, of which this is part; "
                       "choose another place");
  }
}

void note_input(const fs::path& file) {
  if (!file.empty()) confined(file);
  const std::lock_guard lock(guard);
  for (InputLog* const log : collecting) {
    if (log->thread_ == std::this_thread::get_id() && !file.empty())
      log->files_.insert(absolute(file));
  }
}

}  // namespace weft
