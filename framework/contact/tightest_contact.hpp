#pragma once

#include <optional>
#include <string>

#include "framework/contact/near_pairs.hpp"

namespace weft {

/// Keeps the contact with the smallest gap among those that it is shown, so that a message can name
/// it.
class TightestContact {
 public:
  explicit TightestContact(const Surface& surface, std::span<const Contact> contacts = {});

  void consider(const Contact& contact);

  /// Collective. Returns the tightest contact of all ranks, on one rank that has it.
  std::optional<Contact> of_all() const;
  /// Collective. Returns words such as "between vertex 4 of 'sheet' and 'ball', with 1e-05 m left",
  /// or an empty string if no rank has been shown a contact.
  std::string description() const;

 private:
  const Surface& surface_;
  std::optional<Contact> own_;
};

/// Names a pair for a message, such as "vertex 4 of 'sheet' and 'ball'".
std::string describe(const Surface& surface, const ContactPair& pair);

}  // namespace weft
