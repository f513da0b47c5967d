#include "framework/parallel/launch.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "framework/parallel/comm.hpp"
#include "framework/parallel/mpi_defaults.hpp"

namespace weft {
namespace {

bool is_set(const char* variable) { return std::getenv(variable) != nullptr; }

bool is_alone() {
  if (!MpiSession::is_started()) return is_launched_alone();
  int ranks = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  return ranks == 1;
}

}  // namespace

void refuse_unjoined_tasks() {
  // Unlike SLURM_NTASKS, this is not set in a batch script, where one process is what was meant.
  const char* const variable = std::getenv("SLURM_STEP_NUM_TASKS");
  const long tasks = variable != nullptr ? std::strtol(variable, nullptr, 10) : 1;
  // mpirun starts its daemons through srun, and `srun --pty` gives one task a shell.
  if (tasks <= 1 || is_set("OMPI_COMM_WORLD_SIZE") || is_set("SLURM_PTY_PORT") || !is_alone())
    return;
  throw InputError(fmt::format(
      "srun has started {} tasks, but MPI has not joined them, so each would do the whole job "
      "alone; use srun --mpi=pmix ('srun --mpi=list' shows the choices) or mpirun. If the tasks "
      "are meant to be separate jobs, unset SLURM_STEP_NUM_TASKS in each",
      tasks));
}

}  // namespace weft
