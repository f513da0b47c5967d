#pragma once

#include "analysis/compare/contestant.hpp"
#include "framework/parallel/comm.hpp"

namespace weft {

/// Of each contestant, at one of the times, on this rank alone.
std::vector<Measures> measure_frame(const Comparison& comparison, std::size_t time);

/// Collective. The ranks take the scored frames in turn, and the first rank gets the measures. The
/// error fields of contestant k go to `errors_k.vtkhdf` in the folder.
void score(const Comm& comm, Comparison& comparison, const std::filesystem::path& folder);

}  // namespace weft
