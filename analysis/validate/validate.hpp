#pragma once

#include <filesystem>
#include <string>

#include "framework/parallel/comm.hpp"

namespace weft {

/// Collective. Runs a case into its own folder within `folder`, prints its table, and leaves
/// results.csv, plot.png and commands.sh there. Says whether it passed.
bool validate(const Comm& comm, const std::string& name, const std::filesystem::path& folder,
              bool quick);

}  // namespace weft
