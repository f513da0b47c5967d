#pragma once

#include <filesystem>
#include <string>
#include <vector>

// The files of a run directory are recognised by their content. So a run needs no list of its
// files, and is still weft's own when it was copied in part, or stored by an earlier release.

namespace weft {

inline constexpr const char *checkpoint_file = "checkpoint.h5", *record_file = "run.json",
                            *steps_file = "steps.csv";
/// The checkpoint of seams that are still closing. It may stand beside an earlier run, and is no
/// part of that.
inline constexpr const char* sewing_file = "sewing.h5";

/// The subfolder in which `weft sew` keeps the frames of the closing seams.
inline constexpr const char* seaming_folder = "seaming";

/// The names that any run may write, or that its readers would take for part of it. The checkpoint
/// comes first, and then the record and the table of steps.
std::vector<std::string> run_file_names();

/// Whether a regular file has a name that runs use, and content that weft wrote.
bool is_run_file(const std::filesystem::path& file);

/// All such files of a folder, with its views and its copies of textures. Removing them in this
/// order never leaves a checkpoint beside half a run.
std::vector<std::filesystem::path> run_files_in(const std::filesystem::path& folder);

/// Waits until every series and table of a run is on the disk. Throws `RunError`.
void sync_run_files(const std::filesystem::path& folder);

/// The file with the views of one frame of a series whose mesh may change, such as
/// "views/cloth_000012.h5".
std::string views_name(const std::string& stem, std::int64_t frame);
/// Returns the shell pattern that matches those names for every frame.
std::string views_pattern(const std::string& stem);

/// Where a run keeps its copy of a PNG or JPEG picture, such as "textures/0123456789abcdef.png".
std::string texture_name(const std::string& picture);

}  // namespace weft
