#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <span>
#include <string>

#include "io/series/hdf5.hpp"

namespace weft {

/// Some rows of a dataset.
struct Slice {
  std::string dataset;
  std::int64_t first = 0, rows = 0;
  /// The number of columns, or 0 for a dataset of one dimension.
  int columns = 0;
  /// The type of the numbers in the file.
  hid_t type = H5I_INVALID_HID;
};

/// Builds the structure of an HDF5 file, in one process: groups, attributes, small tables, and room
/// for the values that an `Hdf5Filler` brings. Throws `RunError`.
class Hdf5Layout {
 public:
  enum class Mode {
    /// Makes a file in HDF5's earliest format, since later ones refuse to open after a kill.
    create,
    /// Makes a file whose structure has checksums.
    create_checked,
    extend,
  };

  Hdf5Layout(std::filesystem::path path, Mode mode);

  /// Makes a dataset of a fixed size, and its groups.
  void add_dataset(const Slice& whole);
  /// Makes or lengthens a dataset, to the end of a slice. `usual_rows` are written at a time.
  void grow_to(const Slice& slice, std::int64_t usual_rows);
  /// Writes whole numbers at the end of a table, which is made if it is new.
  void append(const std::string& dataset, std::span<const std::int64_t> values, int columns);
  /// Makes a list of doubles anew with its first `kept` values, or with one. It is one chunk of
  /// `room` values, within which `Hdf5Filler::resize` can change its length.
  void give_room(const std::string& dataset, std::int64_t kept, std::int64_t room);

  /// Makes a name stand for the same name in another file, which need not exist yet.
  void link_to_file(const std::string& name, const std::string& file);

  /// Makes a virtual dataset that shows a slice as a whole. The slice is in the file `source`,
  /// whose path is relative to this one's folder, or is "." for this file.
  void add_view(const std::string& name, const Slice& slice, const std::string& source);
  void add_group(const std::string& name);
  /// A group to which adding a member costs the same however many it has.
  void add_large_group(const std::string& name);
  void set_attribute(const std::string& object, const std::string& name,
                     std::initializer_list<std::int64_t> values);
  void set_attribute(const std::string& object, const std::string& name, const std::string& text);

  void close();

 private:
  Handle open_or_create(const Slice& slice, std::int64_t usual_rows,
                        std::int64_t longest = 1 << 18);
  void write_attribute(const std::string& object, const std::string& name, hid_t type, hid_t space,
                       const void* value);
  hid_t checked(hid_t result) const;

  std::filesystem::path path_;
  Handle file_, links_;
};

}  // namespace weft
