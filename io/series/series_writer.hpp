#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "framework/core/ids.hpp"
#include "framework/core/vec.hpp"
#include "framework/parallel/comm.hpp"

namespace weft {

/// Values at the points or the triangles of a `FramePart`, `components` to each.
struct FrameField {
  std::string name;
  int components = 1;
  std::variant<std::span<const double>, std::span<const std::int32_t>> values;
  /// Whether it is the same as in the frame before, and so need not be stored again. The first
  /// frame always stores it.
  bool unchanged = false;
};

/// A field over integers, or over anything made of doubles alone.
template <class Item>
FrameField field(std::string name, const std::vector<Item>& items, bool unchanged = false) {
  if constexpr (std::is_same_v<Item, std::int32_t>) {
    return {std::move(name), 1, std::span(items), unchanged};
  } else {
    constexpr int components = sizeof(Item) / alignof(double);
    return {std::move(name), components,
            std::span(reinterpret_cast<const double*>(items.data()), components * items.size()),
            unchanged};
  }
}

/// One rank's share of a frame. In rank order the shares, which may be empty, make up the points
/// and the triangles. Every rank lists the same fields, in every frame.
struct FramePart {
  std::span<const Vec3> points;
  /// The triangles' corners, by their numbers in the whole frame.
  std::span<const std::array<VertexId, 3>> triangles;
  /// Whether the triangles are the same as in the frame before.
  bool triangles_unchanged = false;
  bool points_unchanged = false;
  std::vector<FrameField> point_fields;
  std::vector<FrameField> cell_fields;
  /// If it is given, the frame has lines in place of triangles: each runs on from the end of the
  /// last to the point before one of these numbers. It needs the point field `segment_field`.
  std::optional<std::span<const VertexId>> line_ends = {};
};

/// Each point's number and that of the next on its line, or its own again. XDMF has no other way
/// to lines of different sizes.
inline constexpr const char* segment_field = "segment";

struct SeriesPlan {
  /// If this is given, all frames must have the sizes and the `unchanged` flags of the first, and
  /// the series is one file. If not, any frame may have a new mesh, and each has a small file in
  /// the folder `views`, with its group in /Frames.
  std::int64_t frames_to_come = 0;
  bool single_precision = false;
  /// A guess at the rows of later frames, if they may have many more than the first.
  std::int64_t usual_rows = 0;
};

/// Writes `<stem>.vtkhdf` from all ranks at once, and `<stem>.xdmf` beside it. The series can be
/// read at any moment, and no kill can harm the frames that it has.
/// Every function is collective, and throws `CollectiveError` if the files cannot be written.
class SeriesWriter {
 public:
  SeriesWriter(const Comm& comm, const std::filesystem::path& stem, const SeriesPlan& plan = {});
  ~SeriesWriter();
  SeriesWriter(const SeriesWriter&) = delete;
  SeriesWriter& operator=(const SeriesWriter&) = delete;

  /// Before any `append`: goes on from the first `kept` frames of a series that is on disk, and
  /// drops the rest. Its frames have the fields of `like`.
  void go_back(std::int64_t kept, const FramePart& like);

  /// Whether a frame may have another mesh than the one before. `go_back` may make that so.
  bool takes_any_mesh() const;

  /// When this returns, the frame is in both files, and they can be read.
  void append(double time, const FramePart& part);

 private:
  struct File;
  std::unique_ptr<File> file_;
};

}  // namespace weft
