#pragma once

#include "framework/core/setting.hpp"
#include "framework/model/scene.hpp"

namespace weft {

/// The keys that select vertices.
inline const Words region_keys{"box", "ball", "vertices", "group"};

/// Returns what the key `group` lists, which is nothing if it is not there.
std::vector<Setting> group_names(const Setting& table);
/// Returns the names of the groups that the pins, loads and regions of a cloth select, after any
/// that its key `groups` has already, and records them all there. Their order gives their bits.
Words collect_groups(const Setting& cloth);
/// Reads the keys `from` and `until`.
Period read_period(const Setting& table);

/// Reads a selection from a table, which must have one of those keys.
Selection read_selection(const Setting& table, const Words& groups);
/// Like `read_selection`, but selects all vertices if the table has none of those keys.
Selection find_selection(const Setting& table, const Words& groups);
/// Returns the number of the scene's obstacle that a setting names.
int find_obstacle(const Setting& name, const Scene& scene);

/// Reads a `pin` table, which may follow one of the scene's obstacles. Only a cloth has `groups`,
/// and only its pins may be soft or hold for a while.
PinSpec read_pin(const Setting& table, const Scene& scene, const std::optional<Words>& groups);

}  // namespace weft
