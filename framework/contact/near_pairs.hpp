#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "framework/contact/pair_filter.hpp"
#include "framework/core/profile.hpp"
#include "framework/interfaces/detector.hpp"

namespace weft {

/// A pair within range of contact.
struct Contact {
  ContactPair pair;
  Closest closest;
  double distance = 0;
  PairRange range{};

  double gap() const { return distance - range.offset; }
  /// From the second primitive to the first.
  Vec3 normal() const { return closest.separation / distance; }
};

/// Answers which pairs are in contact, or could be during a move, for vertices that this rank owns.
/// It keeps the pairs found around one straight move, and detects again only when a vertex leaves
/// the padded tube around that move. Answers never depend on when that happened.
class NearPairs {
 public:
  NearPairs(const Model& model, Detector& detector, Profile& profile);

  /// Collective. The pairs in contact at `x`, in order of permanent ids.
  const std::vector<Contact>& contacts(std::span<const Vec3> x);
  /// Collective. At least every pair that comes into contact between `x` and `x` + `move`.
  const std::vector<ContactPair>& along(std::span<const Vec3> x, std::span<const Vec3> move);
  /// Collective. Lets go of guests that are no longer near, and so may renumber all guests.
  void tidy();

  const Surface& surface() const { return surface_; }
  /// Those of the last question, extended to the guests.
  std::span<const Vec3> x() const { return x_; }
  std::span<const Vec3> move() const { return move_; }
  /// Whether this rank counts a pair in sums.
  bool counts(const ContactPair& pair) const;

 private:
  struct Candidate {
    ContactPair pair;
    /// How far out of range it stays along the tube's axis, at least.
    float slack;
  };

  bool measure_straying();
  void detect();
  void consider(ContactPair pair);
  void consider_planes();
  void sort_contacts();

  const Model& model_;
  Detector& detector_;
  Profile& profile_;
  Surface surface_;
  std::vector<Vec3> x_, move_;
  /// The tube's axis runs from `origin_` by `path_`. Both are empty before the first detection.
  std::vector<Vec3> origin_, path_;
  /// Each vertex's distance from the axis.
  std::vector<float> straying_;
  std::vector<Candidate> candidates_;
  std::vector<ContactPair> near_;
  std::vector<Contact> contacts_;
  bool contacts_are_of_x_ = false;
};

/// Collective. The contact with the smallest gap on any rank. Only one rank gets it.
std::optional<Contact> tightest(const Comm& comm, std::span<const Contact> contacts);

/// Such as "vertex 4 of 'sheet' and 'ball'".
std::string describe(const Surface& surface, const ContactPair& pair);

}  // namespace weft
