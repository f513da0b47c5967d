#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace weft {

/// The bytes of a regular file. Throws `InputError` if it cannot be read or is over the limit.
std::string read_file(const std::filesystem::path& path, std::uintmax_t most_bytes);

/// Text as UTF-8, without a byte-order mark. UTF-16 with a mark is converted.
std::string decode_text(std::string bytes);

/// Replaces a file at once, so that a reader sees the old content or the new. Throws `RunError`.
void write_file(const std::filesystem::path& path, std::string_view content);

/// Throws the `RunError` for a failed write, with the reason in errno.
[[noreturn]] void cannot_write(const std::filesystem::path& path);

}  // namespace weft
