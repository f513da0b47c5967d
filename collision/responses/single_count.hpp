#pragma once

#include <span>
#include <vector>

#include "framework/contact/near_pairs.hpp"

namespace weft {

/// Makes each vertex of cloth count once against a surface, however many of that surface's
/// triangles are near it. It does so by inclusion and exclusion (Li et al. 2023): the triangles
/// count, less each edge that two of them share, plus each corner that they surround. The sum is
/// continuous as the vertex slides. Nearly all its terms cancel, and those are merged here.
///
/// A count is right on every rank that owns a vertex on which its term acts, since such a rank has
/// all the triangles at that edge or corner.
class SingleCount {
 public:
  struct Count {
    /// How many times the contact's energy counts. It is mostly 1 or 0.
    std::int16_t times = 1;
    /// Whether its nearest point is on the free rim of the other surface.
    bool is_at_rim = false;
  };
  /// An edge or a corner in a hollow, which counts although it is no triangle's nearest point.
  struct Correction {
    /// The number of a contact of the same vertex, whose law it has.
    std::int32_t like;
    int times;
    std::array<LocalIndex, 4> vertices;
    Closest closest;
  };

  /// The contacts are in the order of `NearPairs`, and `x` is extended to the guests.
  void count(const Surface& surface, std::span<const Contact> contacts, std::span<const Vec3> x);

  const Count& operator[](std::size_t contact) const { return counts_[contact]; }
  /// Returns the corrections, in an order that does not depend on the partition.
  std::span<const Correction> corrections() const { return corrections_; }

 private:
  /// An edge, or with equal ends a corner, and the triangles of the group that have it.
  struct Feature {
    LocalIndex a, b;
    /// Places in `features_`: of an edge's ends, and of the next edge at the lower one.
    std::int32_t first_end = 0, second_end = 0, next = -1;
    int times = 1;
  };

  void count_group(const Surface& surface, std::span<const Contact> contacts,
                   std::span<const Vec3> x);
  void list_features(std::span<const Contact> contacts);
  /// These return a place in `features_`, which they add to if they must. The edge is given by the
  /// places of its ends.
  std::int32_t corner(LocalIndex vertex);
  std::int32_t edge(std::int32_t from, std::int32_t to);

  std::vector<Count> counts_;
  std::vector<Correction> corrections_;
  /// The contacts of one vertex that have one law, and the edges and corners of their triangles.
  std::vector<std::int32_t> group_;
  std::vector<Feature> features_;
  /// The feature that holds each of those contacts' nearest point, or -1 for the triangle itself.
  std::vector<std::int32_t> nearest_;
  /// By vertex, where `features_` has it, if that entry is its corner.
  std::vector<std::uint32_t> places_;
};

}  // namespace weft
