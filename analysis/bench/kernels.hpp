#pragma once

#include <string>
#include <vector>

namespace weft {

/// Times the inner loops on one rank, on a rippled sheet of `side` by `side` vertices, and prints a
/// table. `options` are Google Benchmark's. Returns false if it does not know one of them.
bool bench_kernels(int side, std::vector<std::string> options);

}  // namespace weft
