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

/// Identifies a pair on any partition: the permanent ids of its four vertices, and then its kind.
/// They are doubles, since a key begins each row of a `State::Domain::pair` field.
using PairKey = std::array<double, pair_key_size>;

/// Returns the key of a pair whose vertices are numbered as in `surface`.
inline PairKey permanent_key(const Surface& surface, const ContactPair& pair) {
  const auto id = [&](int k) { return static_cast<double>(surface[pair.vertices[k]].vertex.id); };
  return {id(0), id(1), id(2), id(3), static_cast<double>(pair.kind)};
}

/// Orders pairs as their keys do. Records that last no longer than a step use it, and so need not
/// hold a key.
struct PairOrder {
  const Surface& surface;

  bool operator()(const ContactPair& a, const ContactPair& b) const {
    for (int k = 0; k < 4; ++k) {
      if (a.vertices[k] != b.vertices[k])
        return surface[a.vertices[k]].vertex.id < surface[b.vertices[k]].vertex.id;
    }
    return a.kind < b.kind;
  }
};

/// What a plugin remembers of one pair from step to step. `Memory` must consist of doubles only.
template <PlainData Memory>
struct PairRecord {
  PairKey key{};
  Memory memory{};
};

/// Returns the records that `remember_pairs` last stored under this name, in order of key, or none
/// if it has not been called.
template <class Memory>
std::vector<PairRecord<Memory>> recall_pairs(const State& state, const std::string& name) {
  const auto found = state.fields.find(name);
  if (found == state.fields.end()) return {};
  const auto* const first =
      reinterpret_cast<const PairRecord<Memory>*>(found->second.values.data());
  return {first, first + found->second.values.size() * sizeof(double) / sizeof(*first)};
}

/// Stores a plugin's records of pairs in the state, in place of those that had this name. They then
/// follow their pairs through repartitions and checkpoints. The records must be in order of key,
/// and every rank that owns one of a pair's vertices must store the same record for it.
template <class Memory>
void remember_pairs(State& state, const std::string& name,
                    const std::vector<PairRecord<Memory>>& records) {
  constexpr int width = sizeof(PairRecord<Memory>) / sizeof(double);
  const auto* const first = reinterpret_cast<const double*>(records.data());
  state.fields[name] = {State::Domain::pair, width, {first, first + width * records.size()}};
}

}  // namespace weft
