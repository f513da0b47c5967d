#pragma once

#include <filesystem>
#include <string>

#include "io/json.hpp"

namespace weft {

// The user's files, as the page may see and change them. Paths are relative to the working folder,
// or absolute, and must pass `confined`. Every function throws `Error`.

/// The folder in which the studio keeps unsaved work.
inline constexpr const char* studio_folder = ".weft-studio";

/// Returns "run", "folder" or "file".
std::string kind_of_entry(const std::filesystem::path& path);

/// Returns the `name` and the `kind` of what a folder holds, without hidden entries.
Json list_folder(const std::string& path);

/// Returns the text of a TOML or DXF file, as UTF-8.
std::string read_source(const std::string& path);

/// Returns the bytes of a PNG or JPEG file.
std::string read_picture_file(const std::string& path);

/// Writes TOML files, each given by its `path`, its `text`, and the text that it `was` when the
/// page read it, which is null for a new one. If any file on disk is not as it was, nothing is
/// written unless `overwrites` is set. It returns the paths of such files, if they have stopped it.
Json save_sources(const Json& files, bool overwrites);

/// Stores the unsaved state of the scene at a path, or removes it if `state` is null.
void store_unsaved(const std::string& path, const Json& state);
/// Returns that state, or null.
Json read_unsaved(const std::string& path);
/// Returns the paths of all scenes that have one.
Json list_unsaved();

}  // namespace weft
