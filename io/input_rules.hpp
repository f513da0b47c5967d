#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace weft {

// Rules for the files that this process reads, for a program that works on behalf of a web page.

/// From now on, `note_input` refuses any file that is not one of these or under one of them, once
/// its links are followed. Call it before any other thread reads files.
void confine_inputs(const std::vector<std::filesystem::path>& places);

/// Returns a path with its links followed. Throws `InputError` if inputs are confined, and it lies
/// outside. It need not exist.
std::filesystem::path confined(const std::filesystem::path& path);

/// Has `read_file` give these texts in place of the files that they are for, until the next call.
/// An editor passes its unsaved files so. It holds for the calling thread.
void substitute_inputs(const std::map<std::string, std::string>& texts);

/// Returns the text that stands in for a file, or null.
const std::string* substitute_for(const std::filesystem::path& path);

}  // namespace weft
