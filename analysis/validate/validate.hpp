#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "io/output/output_folder.hpp"

namespace weft {

/// Collective. Takes the folder of one case, and reserves the names that a case uses.
std::unique_ptr<OutputFolder> claim_case_folder(const Comm& comm,
                                                const std::filesystem::path& folder,
                                                bool overwrite);

/// Collective. Runs a case, prints its table, and says whether it passes. Its folder gets the runs,
/// results.csv, plot.png and commands.sh.
bool validate(const std::string& name, OutputFolder& output, bool quick);

}  // namespace weft
