#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// A whole dataset of an HDF5 file. `dataset` is the file's relative path, a colon, and the name.
struct XdmfArray {
  std::string name, dataset;
  std::int64_t rows = 0;
  int columns = 0;
  bool integer = false;
  std::size_t bytes = 8;
};

struct XdmfFrame {
  double time = 0;
  XdmfArray points;
  /// The triangles, or segments if it has two columns.
  XdmfArray triangles;
  std::vector<XdmfArray> point_fields, cell_fields;
};

/// How every XDMF file of weft's begins.
inline constexpr std::string_view xdmf_opening =
    "<?xml version=\"1.0\"?>\n<Xdmf Version=\"3.0\">\n<Domain>\n"
    "<Grid Name=\"frames\" GridType=\"Collection\" CollectionType=\"Temporal\">\n";

/// An XDMF time series that names the datasets of HDF5 files. The file is valid XML at
/// every moment, and the bytes written grow in proportion to the frames.
///
/// For that, the frames are followed by blank space inside a processing instruction, which readers
/// skip. A new frame is written into that space, with the start of a new instruction after it.
/// Blanking the start of the old instruction then reveals the frame in one small write.
class XdmfFile {
 public:
  explicit XdmfFile(std::filesystem::path path) : path_(std::move(path)) {}
  /// Rewrites the file without the blank space.
  ~XdmfFile();
  XdmfFile(const XdmfFile&) = delete;
  XdmfFile& operator=(const XdmfFile&) = delete;

  void add(const XdmfFrame& frame);
  /// Brings the file up to all frames so far. Throws `RunError`.
  void write();

 private:
  /// The text that follows `size` bytes of the file and starts the instruction.
  static std::string instruction_after(std::size_t size);

  std::filesystem::path path_;
  std::string frames_;
  /// How much of `frames_` the file shows.
  std::size_t shown_ = 0;
  /// Where the blank space lies in the file. Both are 0 before the first write.
  std::size_t blank_begin_ = 0, blank_end_ = 0;
};

}  // namespace weft
