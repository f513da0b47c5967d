#pragma once

#include <string>

#include "framework/core/setting.hpp"
#include "framework/parallel/comm.hpp"

namespace weft {

/// Collective. Refuses to go on under mpirun or srun, for a command that starts its own runs.
void refuse_launcher(const Comm& comm, const std::string& remedy);

/// The words that start a study's runs on several ranks, when the number of ranks follows them.
///
/// `chosen` is the user's `--launcher`, which may be any command, and takes the place of the
/// file's. A study file may come from anyone, so its own `launcher` may be only mpirun, mpiexec or
/// srun, with options that place ranks and cannot name a program. Throws `InputError` for any
/// other, with the flag that would allow it.
Words read_launcher(const Setting& root, const std::string& chosen);

}  // namespace weft
