#pragma once

#include <cstddef>
#include <filesystem>
#include <span>

#include "framework/parallel/comm.hpp"

namespace weft {

/// The largest page of any common processor. Smaller pages divide it.
inline constexpr std::int64_t page_bytes = 1 << 16;

/// Some consecutive bytes of a file.
struct FileRange {
  std::int64_t address = 0, size = 0;
};

/// Collective. Writes all ranks' `bytes`, joined in rank order, into the `ranges` of a file that
/// each rank has open. If a write fails, every rank throws a `CollectiveError` that names `file`.
///
/// No page of the file is ever written by two ranks. An NFS client sends back whole pages, so two
/// clients that shared one could undo each other's bytes. Locks would prevent that too, but then
/// any reader that locks the file could stall the run. So the pages that lie wholly within a range
/// are dealt out evenly, and ranks pass their bytes to each page's writer. The first rank writes
/// the pages at the ends of the ranges, which also hold other data.
void write_pages(const Comm& comm, int descriptor, const std::filesystem::path& file,
                 std::span<const FileRange> ranges, std::span<const std::byte> bytes);

}  // namespace weft
