#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "framework/parallel/comm.hpp"
#include "io/series/hdf5_layout.hpp"

namespace weft {

/// Writes values into the room that an `Hdf5Layout` has made, from all ranks at once. It never
/// changes the file's structure, so neither a kill nor a full disk can harm what is there.
///
/// The first rank asks HDF5 where the rows lie, and each rank writes its own bytes there. HDF5's
/// parallel driver would do the same, but it deadlocks when a write fails on some ranks only.
/// Every function is collective, and throws `CollectiveError`.
class Hdf5Filler {
 public:
  Hdf5Filler(Comm comm, std::filesystem::path path);
  ~Hdf5Filler();
  Hdf5Filler(const Hdf5Filler&) = delete;
  Hdf5Filler& operator=(const Hdf5Filler&) = delete;

  /// Fills a slice with every rank's `rows` in rank order. `type` is that of `values`.
  void write(const Slice& slice, hid_t type, const void* values, std::int64_t rows);
  /// Afterwards any machine sees what has been written.
  void flush();
  /// Of an attribute that holds one whole number.
  void overwrite_attribute(const std::string& object, const std::string& name, std::int64_t value);

 private:
  /// Rows that lie together in the file.
  struct Run {
    std::int64_t first_row, rows, address;
  };

  std::vector<Run> locate(const Slice& slice) const;
  void write_at(std::int64_t address, std::span<const std::byte> bytes) const;

  Comm comm_;
  std::filesystem::path path_;
  /// On the first rank.
  Handle file_;
  int descriptor_ = -1;
  bool needs_locks_ = false;
};

}  // namespace weft
