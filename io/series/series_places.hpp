#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "io/series/hdf5_layout.hpp"
#include "io/series/xdmf.hpp"

namespace weft {

/// One of the arrays of a frame, over all ranks.
struct ArrayShape {
  /// Its path within the group /VTKHDF.
  std::string name;
  std::int64_t rows = 0;
  int columns = 0;
  hid_t type = H5I_INVALID_HID;
  /// Whether it is the same as in the frame before, if there is one.
  bool unchanged = false;
};

/// The points, the connectivity, the offsets into that, and then the fields.
using FrameShape = std::vector<ArrayShape>;

/// Where each array of a VTKHDF series lies, followed from frame to frame.
class SeriesPlaces {
 public:
  std::int64_t frame_count() const { return frames_; }

  /// Goes on to the next frame.
  void advance(const FrameShape& shape);

  // These are of the latest frame.
  const Slice& slice(const std::string& name) const { return places_.at(name).slice; }
  bool is_new(const std::string& name) const { return places_.at(name).frame == frames_ - 1; }
  /// XDMF readers cannot take a slice of a dataset, so each gets a virtual one, its *view*.
  /// `file_of(frame)` names the file with the views of the arrays that are new in a frame.
  XdmfFrame describe(const FrameShape& shape, double time,
                     const std::function<std::string(std::int64_t)>& file_of) const;
  /// Returns the views of the arrays that are new, by name.
  std::vector<std::pair<std::string, Slice>> new_views(const FrameShape& shape) const;
  /// Returns the frame's rows of the tables that say where its arrays lie.
  std::vector<std::pair<Slice, std::vector<std::int64_t>>> table_rows(
      const FrameShape& shape) const;

  /// Makes room for some frames of one shape after the latest, with their tables and their views.
  void lay_out(Hdf5Layout& file, const FrameShape& shape, std::int64_t count) const;

 private:
  struct Place {
    Slice slice;
    /// The frame in which it was last written.
    std::int64_t frame = 0;
  };
  std::string view_of(const std::string& name) const;

  std::map<std::string, Place> places_;
  /// A "part" of the format is a topology, which frames share while it lasts.
  std::int64_t frames_ = 0, parts_ = 0;
};

/// Makes the groups and the attributes of a series.
void begin_series(Hdf5Layout& file, const FrameShape& shape);

inline constexpr const char* points_array = "Points";

}  // namespace weft
