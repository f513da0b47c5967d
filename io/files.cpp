#include "io/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <iconv.h>
#include <unistd.h>
#include <vtkBase64Utilities.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <random>
#include <utility>

#include "framework/core/error.hpp"
#include "framework/core/text.hpp"
#include "io/input_log.hpp"
#include "io/input_rules.hpp"

namespace weft {
namespace {

constexpr std::string_view draft_suffix = ".part";
constexpr std::size_t draft_digits = 16;

/// Bytes that are no valid UTF-16 come back as they are, for the file's parser to refuse.
std::string from_utf16(std::string bytes) {
  std::string text(2 * bytes.size(), '\0');
  char *from = bytes.data(), *to = text.data();
  std::size_t unread = bytes.size(), unused = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &from, &unread, &to, &unused);
  iconv_close(converter);
  text.resize(text.size() - unused);
  return unread == 0 ? std::move(text) : std::move(bytes);
}

std::string draft_name_for(const std::filesystem::path& original) {
  std::random_device chance;
  return fmt::format("{}.{:08x}{:08x}{}", original.string(), chance(), chance(), draft_suffix);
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
  note_input(path);
  if (const std::string* const text = substitute_for(path)) return *text;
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
  note_input(path);
  std::error_code error;
  if (!is_regular_file(path, error)) return "";
  std::ifstream file(path, std::ios::binary);
  std::string bytes(count, '\0');
  bytes.resize(file.seekg(first).read(bytes.data(), count).gcount());
  return bytes;
}

std::string decode_text(std::string bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
    return from_utf16(std::move(bytes));
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  return bytes;
}

std::string data_uri(const std::string& media_type, std::string_view bytes) {
  std::string uri = "data:" + media_type + ";base64,";
  const std::size_t start = uri.size();
  uri.resize(start + (bytes.size() + 2) / 3 * 4);
  vtkBase64Utilities::Encode(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
                             reinterpret_cast<unsigned char*>(&uri[start]));
  return uri;
}

std::uint64_t file_digest(const std::filesystem::path& path) {
  std::error_code error;
  if (!is_regular_file(path, error)) return 0;
  std::ifstream file(path, std::ios::binary);
  std::string block(1 << 16, '\0');
  uLong crc = 0;
  std::uint64_t size = 0;
  while (const std::streamsize count = file.read(block.data(), std::ssize(block)).gcount()) {
    crc = crc32_z(crc, reinterpret_cast<const Bytef*>(block.data()), count);
    size += count;
  }
  return (size + 1) << 32 | crc;
}

Draft::Draft(std::filesystem::path original)
    : original_(std::move(original)), path_(draft_name_for(original_)) {}

Draft::~Draft() { std::remove(path_.c_str()); }

std::filesystem::path Draft::original_of(const std::filesystem::path& draft) {
  const std::string tag = draft.stem().extension();
  const bool is_draft = draft.extension() == draft_suffix && tag.size() == 1 + draft_digits &&
                        tag.find_first_not_of("0123456789abcdef", 1) == std::string::npos;
  return is_draft ? draft.parent_path() / draft.stem().stem() : "";
}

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

void refresh_folder_of(const std::filesystem::path& path) {
  const int descriptor =
      open(absolute(path).parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor >= 0) close(descriptor);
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
