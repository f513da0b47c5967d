#pragma once

namespace weft {

/// Throws `InputError` if srun has started this process as one of several tasks, and MPI has not
/// joined them. Each task would then do the whole job alone, into the same folder. That happens
/// when Slurm's MPI plugin does not suit the MPI library.
///
/// Call it before MPI starts, which may otherwise abort with a message of its own, and again after.
void refuse_unjoined_tasks();

}  // namespace weft
