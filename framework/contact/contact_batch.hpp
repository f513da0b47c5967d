#pragma once

#include "framework/contact/near_pairs.hpp"

namespace weft {

inline constexpr std::size_t contacts_per_batch = 64;

/// Sets the closest points and the distances of up to that many contacts, from their pairs.
void measure_contacts(std::span<Contact> contacts, std::span<const Vec3> x);

}  // namespace weft
