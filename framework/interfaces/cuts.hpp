#pragma once

namespace weft {

/// How many of an integrator's moves were cut short, by what.
struct Cuts {
  int by_contact = 0, by_strain_limit = 0;
  /// The whole move would have raised the energy.
  int by_energy = 0;

  Cuts& operator+=(const Cuts& more) {
    return *this = {by_contact + more.by_contact, by_strain_limit + more.by_strain_limit,
                    by_energy + more.by_energy};
  }
};

}  // namespace weft
