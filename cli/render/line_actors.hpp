#pragma once

#include <vtkActor.h>
#include <vtkSmartPointer.h>

#include "cli/render/studio.hpp"
#include "io/series/series.hpp"

namespace weft {

/// Casts the shadows of a frame's hair in the studio, and gives its strands, shaded.
std::vector<vtkSmartPointer<vtkActor>> hair_actors(const SeriesFrame& frame, Studio& studio);

vtkSmartPointer<vtkActor> thread_actor(const Lines& threads);

}  // namespace weft
