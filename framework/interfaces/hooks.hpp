#pragma once

namespace weft {

/// What an integrator offers if it feels `Response::energies`.
inline constexpr const char* takes_forces = "an integrator that takes forces from contact";

/// What it offers if it calls `Response::correct_velocities` and `correct_positions`.
inline constexpr const char* takes_corrections = "an integrator whose velocities can be corrected";

}  // namespace weft
