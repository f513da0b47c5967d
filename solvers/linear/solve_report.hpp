#pragma once

namespace weft {

struct SolveReport {
  bool converged = false;
  int iterations = 0;
  /// PETSc's name for the reason why one of its solvers has not converged.
  const char* reason = "";
};

}  // namespace weft
