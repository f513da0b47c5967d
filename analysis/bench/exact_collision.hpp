#pragma once

#include <optional>

#include "framework/contact/pair.hpp"

namespace weft {

/// Whether a point and a triangle, or two edges, touch at any time of a straight move. An answer is
/// proved in rational arithmetic. There is none for some degenerate pairs, such as those that only
/// graze at a time that is no binary fraction.
std::optional<bool> collides_exactly(PairKind kind, const PairPoints& start, const PairPoints& end);

}  // namespace weft
