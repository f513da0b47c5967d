#pragma once

namespace weft {

struct SolveReport {
  bool converged = false;
  int iterations = 0;
};

}  // namespace weft
