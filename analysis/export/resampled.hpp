#pragma once

#include "io/series/series.hpp"

namespace weft {

/// Returns a series with the mesh of `target` in every frame. Each vertex is where `source` has the
/// same point of the cloth, which their rest shapes tell. The names are for messages. Its frames
/// throw `InputError` if the rest shapes do not match.
std::unique_ptr<Series> resampled(std::unique_ptr<Series> source, const std::string& source_name,
                                  SeriesFrame target, const std::string& target_name);

}  // namespace weft
