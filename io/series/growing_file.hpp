#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>

#include "framework/parallel/comm.hpp"
#include "io/series/hdf5.hpp"

namespace weft {

/// Some rows of a dataset.
struct Slice {
  std::string dataset;
  std::int64_t first = 0, rows = 0;
  /// 0 for a dataset of one dimension.
  int columns = 0;
  hid_t type = H5I_INVALID_HID;
};

/// A new HDF5 file whose datasets grow by rows. Every function is collective. A failure is noted
/// and raised by the next `flush`, so that no rank leaves a collective call to the others.
class GrowingFile {
 public:
  GrowingFile(Comm comm, std::filesystem::path path);

  /// Adds every rank's rows in rank order, and makes the dataset and its groups if they are new.
  template <class Number>
  Slice append(const std::string& dataset, std::span<const Number> values, int columns = 0) {
    return append(dataset, hdf5_type<Number>(), values.data(),
                  std::ssize(values) / std::max(1, columns), columns);
  }
  /// Adds one row, which is the same on every rank.
  template <class Number>
  void append_row(const std::string& dataset, std::initializer_list<Number> row) {
    append<Number>(dataset, comm_.is_root() ? std::span(row) : std::span<const Number>(),
                   row.size() > 1 ? static_cast<int>(row.size()) : 0);
  }
  /// Makes a virtual dataset that shows a slice as a whole.
  void add_view(const std::string& name, const Slice& slice);
  void add_group(const std::string& name);
  void set_attribute(const std::string& object, const std::string& name,
                     std::initializer_list<std::int64_t> values);
  void set_attribute(const std::string& object, const std::string& name, const std::string& text);
  /// Puts everything on disk, or throws `CollectiveError`.
  void flush();

 private:
  struct Dataset {
    Handle handle;
    std::int64_t rows = 0;
  };

  Slice append(const std::string& name, hid_t type, const void* values, std::int64_t rows,
               int columns);
  Handle create(const Slice& first_rows);
  void write_attribute(const std::string& object, const std::string& name, hid_t type, hid_t space,
                       const void* value);
  hid_t checked(hid_t result);

  Comm comm_;
  std::filesystem::path path_;
  Handle file_, links_, transfer_;
  std::map<std::string, Dataset> datasets_;
  bool failed_ = false;
  int reason_ = 0;
};

}  // namespace weft
