#include "io/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <utility>

#include "framework/core/error.hpp"
#include "framework/core/text.hpp"

namespace weft {
namespace {

void append_utf8(std::string& text, std::uint32_t code) {
  const int extra = (code >= 0x80 ? 1 : 0) + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
  text += static_cast<char>(extra == 0 ? code : (0xFF80U >> extra) | (code >> (6 * extra)));
  for (int k = extra - 1; k >= 0; --k)
    text += static_cast<char>(0x80U | ((code >> (6 * k)) & 0x3FU));
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t i) -> std::uint32_t {
    const auto first = static_cast<unsigned char>(bytes[i]),
               second = static_cast<unsigned char>(bytes[i + 1]);
    return big_endian ? first * 256U + second : second * 256U + first;
  };
  std::string text;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    std::uint32_t code = unit(i);
    if ((code & 0xFC00U) == 0xD800 && i + 3 < bytes.size()) {
      i += 2;
      code = 0x10000 + ((code & 0x3FFU) << 10) + (unit(i) & 0x3FFU);
    }
    append_utf8(text, code);
  }
  return text;
}

/// For a path that is missing. Other systems ignore letter case, and part folders by backslashes.
std::string remedy_for(const std::filesystem::path& path) {
  if (path.native().find('\\') != std::string::npos) return "part its folders by / and not by \\";
  std::error_code error;
  for (std::filesystem::directory_iterator
           entry(path.has_parent_path() ? path.parent_path() : ".", error),
       end;
       entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (name != path.filename() && lower_case(name) == lower_case(path.filename().string()))
      return "letter case counts, so did you mean '" + name + "'?";
  }
  return "check the path";
}

}  // namespace

std::string read_file(const std::filesystem::path& path, std::uintmax_t most_bytes) {
  std::error_code error;
  const auto status = std::filesystem::status(path, error);
  if (!exists(status))
    throw InputError(path.string() + ": there is no such file; " + remedy_for(path));
  if (!is_regular_file(status))
    throw InputError(path.string() + ": this is not a file; name the file itself");
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (size > most_bytes) {
    throw InputError(
        fmt::format("{}: the file is over the limit of {} MB; check that it is the right one",
                    path.string(), most_bytes >> 20));
  }
  std::ifstream file(path, std::ios::binary);
  std::string bytes(size, '\0');
  if (!file.read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw InputError(fmt::format("{}: cannot be read ({}); check its permissions", path.string(),
                                 std::strerror(errno)));
  }
  return bytes;
}

void make_folder(const std::filesystem::path& folder) {
  std::error_code error;
  create_directories(folder, error);
  if (error)
    throw InputError(folder.string() + ": cannot be made (" + error.message() +
                     "); choose another folder");
}

std::string read_part(const std::filesystem::path& path, std::int64_t first, std::int64_t count) {
  std::error_code error;
  if (!is_regular_file(path, error)) return "";
  std::ifstream file(path, std::ios::binary);
  std::string bytes(count, '\0');
  bytes.resize(file.seekg(first).read(bytes.data(), count).gcount());
  return bytes;
}

std::string decode_text(std::string bytes) {
  if (bytes.starts_with("\xFF\xFE")) return from_utf16(std::string_view(bytes).substr(2), false);
  if (bytes.starts_with("\xFE\xFF")) return from_utf16(std::string_view(bytes).substr(2), true);
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  return bytes;
}

Draft::~Draft() { std::remove(path_.c_str()); }

void Draft::copy_original() const {
  // Not `copy_file`, which reports a full disk as a fault of the device.
  std::ofstream copy(path_, std::ios::binary);
  copy << std::ifstream(original_, std::ios::binary).rdbuf();
  copy.close();
  if (!copy || file_size(path_) != file_size(original_)) cannot_write(path_);
  permissions(path_, status(original_).permissions());
}

void Draft::commit(Durability durability) const {
  if (durability == Durability::against_crashes) sync_to_disk(path_);
  if (std::rename(path_.c_str(), original_.c_str()) != 0) cannot_write(original_);
  if (durability == Durability::against_crashes) sync_to_disk(absolute(original_).parent_path());
}

void sync_to_disk(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  // Some file systems cannot do this for a folder.
  const bool failed = descriptor < 0 || (fsync(descriptor) != 0 && errno != EINVAL);
  const int reason = errno;
  if (descriptor >= 0) close(descriptor);
  errno = reason;
  if (failed) cannot_write(path);
}

void write_file(const std::filesystem::path& path, std::string_view content) {
  const Draft draft(path);
  std::ofstream file(draft.path(), std::ios::binary);
  file << content;
  file.close();
  if (!file) cannot_write(path);
  draft.commit(Durability::against_kills);
}

void cannot_write(const std::filesystem::path& path) {
  throw RunError(fmt::format("{}: cannot be written ({}); check the free space and the permissions",
                             path.string(), std::strerror(errno)));
}

}  // namespace weft
