#pragma once

#include <span>

#include "framework/contact/moving_ball.hpp"
#include "framework/contact/surface.hpp"

namespace weft {

/// Sorts indices into `candidates` by their pairs' `permanent_key`.
void sort_by_key(const Surface& surface, std::span<const Candidate> candidates,
                 std::span<std::int32_t> numbers);

}  // namespace weft
