#pragma once

#include "io/series/write_npz.hpp"

namespace weft {

/// Locates each vertex of one frame on the mesh of another, by their rest shapes. The names are for
/// messages. Throws `InputError`.
CoarseMap locate_vertices(const SeriesFrame& from, const std::string& from_name,
                          const SeriesFrame& to, const std::string& to_name);

/// Locates each dense vertex on the coarse mesh, by the rest shapes. Each series must keep one
/// mesh. The names are for messages. Throws `InputError`.
CoarseMap map_to_coarse(const Series& dense, const std::string& dense_name, const Series& coarse,
                        const std::string& coarse_name);

/// Writes the map as a table with a row for each dense vertex.
std::string map_csv(const CoarseMap& map);

}  // namespace weft
