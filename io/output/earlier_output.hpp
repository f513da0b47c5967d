#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/output/ledger.hpp"

// What an earlier command has left in a folder. These run on one rank, and throw `Error`.

namespace weft {

/// The kind of output that a run directory is.
inline constexpr const char* run_kind = "run";

/// The files of one kind of output that are still as weft wrote them, with those in the subfolders
/// that belong to it. `ledger` is the folder's.
std::vector<std::filesystem::path> earlier_output(const std::filesystem::path& folder,
                                                  const Ledger& ledger, const std::string& kind);

/// Removes exactly those files, the drafts of them that a kill has left, and the subfolders that
/// this empties. The file named `spared` stays.
void remove_earlier_output(const std::filesystem::path& folder, Ledger& ledger,
                           const std::string& kind, const std::string& spared = "");

/// Removes the drafts that a kill has left of these files of a folder.
void remove_drafts(const std::filesystem::path& folder, const std::vector<std::string>& names);

}  // namespace weft
