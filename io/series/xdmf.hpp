#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace weft {

/// A whole dataset of the HDF5 file.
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
  /// Or segments, if it has two columns.
  XdmfArray triangles;
  std::vector<XdmfArray> point_fields, cell_fields;
};

/// An XDMF time series that names the datasets of the HDF5 file beside it.
class XdmfFile {
 public:
  XdmfFile(std::filesystem::path path, std::string data_file);
  void add(const XdmfFrame& frame);
  /// Replaces the file at once, by one with all frames so far. Throws `RunError`.
  void write() const;

 private:
  std::string item(const XdmfArray& array) const;

  std::filesystem::path path_;
  std::string data_file_, frames_;
};

}  // namespace weft
