#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "io/series/series.hpp"

namespace weft {

/// Returns the files that give OBJ frames their looks, by name and with their content: a material
/// library named `library`, and its pictures. There are none if the frame has no looks. Throws
/// `InputError`.
std::map<std::string, std::string> material_files(const SeriesFrame& frame,
                                                  const std::string& library);

/// Writes a frame as OBJ, with the triangles in their order and with their materials from that
/// library. Texture coordinates are those of the looks' tiles. Throws `RunError`.
void write_obj_frame(const std::filesystem::path& path, const SeriesFrame& frame,
                     const std::string& library);

}  // namespace weft
