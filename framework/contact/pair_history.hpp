#pragma once

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "framework/contact/pair.hpp"
#include "framework/contact/surface.hpp"
#include "framework/model/pair_rows.hpp"
#include "framework/model/state.hpp"

namespace weft {

/// Names a pair for life, as a row of a `State::Domain::pair` field does.
using PairKey = std::array<double, pair_key_size>;

inline PairKey permanent_key(const Surface& surface, const ContactPair& pair) {
  const auto id = [&](int k) { return static_cast<double>(surface[pair.vertices[k]].vertex.id); };
  return {id(0), id(1), id(2), id(3), static_cast<double>(pair.kind)};
}

/// What a plugin remembers of a pair. `Memory` is made of doubles.
template <PlainData Memory>
struct PairRecord {
  PairKey key{};
  Memory memory{};
};

/// In order of key, and empty at first.
template <class Memory>
std::vector<PairRecord<Memory>> recall_pairs(const State& state, const std::string& name) {
  const auto found = state.fields.find(name);
  if (found == state.fields.end()) return {};
  const auto* const first =
      reinterpret_cast<const PairRecord<Memory>*>(found->second.values.data());
  return {first, first + found->second.values.size() * sizeof(double) / sizeof(*first)};
}

/// Replaces the field. The records come in order of key, and each rank that owns one of a pair's
/// vertices must store the same for it.
template <class Memory>
void remember_pairs(State& state, const std::string& name,
                    const std::vector<PairRecord<Memory>>& records) {
  constexpr int width = sizeof(PairRecord<Memory>) / sizeof(double);
  const auto* const first = reinterpret_cast<const double*>(records.data());
  state.fields[name] = {State::Domain::pair, width, {first, first + width * records.size()}};
}

}  // namespace weft
