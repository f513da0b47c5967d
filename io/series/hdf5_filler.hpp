#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "framework/parallel/comm.hpp"
#include "io/series/hdf5_layout.hpp"
#include "io/series/page_writer.hpp"

namespace weft {

/// Writes values into the space that an `Hdf5Layout` has allocated, from all ranks at once. It
/// never changes the file's structure, so neither a kill nor a full disk can harm what is there.
///
/// The first rank asks HDF5 where the rows lie, and the ranks write the bytes there as
/// `write_pages` describes. Every function is collective, and throws `CollectiveError`.
class Hdf5Filler {
 public:
  /// All ranks open the file here, and keep it open if it is renamed. Messages call it `name`.
  Hdf5Filler(Comm comm, const std::filesystem::path& path, std::filesystem::path name);
  ~Hdf5Filler();
  Hdf5Filler(const Hdf5Filler&) = delete;
  Hdf5Filler& operator=(const Hdf5Filler&) = delete;

  /// Fills a slice with every rank's `rows` in rank order. `type` is that of `values`.
  void write(const Slice& slice, hid_t type, const void* values, std::int64_t rows);
  /// Makes all that has been written visible to every machine.
  void flush();
  /// Changes the length of a list within its one chunk, which only overwrites that number.
  void resize(const std::string& dataset, std::int64_t length);

  /// Overwrites an attribute that holds one whole number.
  void overwrite_attribute(const std::string& object, const std::string& name, std::int64_t value);

 private:
  /// Where the slice's bytes lie in the file, in order.
  std::vector<FileRange> locate(const Slice& slice) const;

  Comm comm_;
  std::filesystem::path name_;
  /// The open HDF5 file. Only the first rank has it.
  Handle file_;
  int descriptor_ = -1;
};

}  // namespace weft
