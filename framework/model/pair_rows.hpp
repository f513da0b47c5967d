#pragma once

#include <span>
#include <vector>

#include "framework/model/model.hpp"

namespace weft {

/// A row of a field on contact pairs begins with this many numbers, which name the pair: its four
/// permanent ids, and its kind.
inline constexpr int pair_key_size = 5;

/// Collective. From the rows of all pairs with an owned vertex, those whose lowest id is in this
/// rank's block, in order of that id and then of their keys.
std::vector<double> sort_pair_rows(const Model& model, std::span<const double> rows, int width);

/// Collective. From rows that are each on some one rank, those of all pairs with an owned vertex,
/// in order of their keys.
std::vector<double> deal_pair_rows(const Model& model, std::span<const double> rows, int width);

/// Whether each row names vertices of the model.
bool are_pair_rows(const Model& model, std::span<const double> rows, int width);

}  // namespace weft
