#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "framework/geometry/lines.hpp"
#include "framework/geometry/mesh.hpp"
#include "io/series/guides.hpp"
#include "io/series/hdf5.hpp"

namespace weft {

/// Reads the completed frames of a file from `SeriesWriter`. Throws `InputError`.
class VtkhdfReader {
 public:
  explicit VtkhdfReader(std::filesystem::path path);

  std::int64_t frame_count() const { return frame_count_; }
  /// The frames that the file has room for.
  std::int64_t room() const;
  /// The length that its list of times can take in place, or 0 if that has several chunks.
  std::int64_t room_for_times() const;
  double time(std::int64_t frame) const;
  std::vector<double> times() const;
  std::int64_t point_count(std::int64_t frame) const;
  std::vector<Vec3> points(std::int64_t frame) const;
  Mesh mesh(std::int64_t frame) const;
  /// Returns a number that is the same for frames that share their triangles.
  std::int64_t mesh_number(std::int64_t frame) const;
  /// Returns the first of a frame's rows in an array, such as "Points" or "CellData/stretch", and
  /// their number.
  std::array<std::int64_t, 2> rows_of(std::int64_t frame, const std::string& array) const;
  /// Whether the file was laid out ahead for frames of one mesh, and so holds their views.
  bool is_of_one_mesh() const;
  Lines lines(std::int64_t frame) const;
  Guides guides(std::int64_t frame) const;
  struct Field {
    std::string name;
    bool is_on_cells = false, is_whole = false;
    /// The number of columns, or 0 for a field with one number to each item.
    int columns = 0;
  };
  std::vector<Field> fields() const;

  /// Returns a field row by row, or an empty list if there is no such field.
  std::vector<double> cell_field(std::int64_t frame, const std::string& name) const;
  std::vector<double> point_field(std::int64_t frame, const std::string& name) const;

  /// Returns a field of the points, or an empty list unless it has three components.
  std::vector<Vec3> vector_field(std::int64_t frame, const std::string& name) const;

 private:
  template <class Number>
  std::vector<Number> rows(const std::string& dataset, std::int64_t first,
                           std::int64_t count) const;
  std::int64_t entry(const std::string& dataset, std::int64_t row, std::size_t column = 0) const;
  std::int64_t attribute(const char* object, const char* name) const;
  [[noreturn]] void damaged(const std::string& part) const;

  std::filesystem::path path_;
  Handle file_;
  std::int64_t frame_count_ = 0;
};

}  // namespace weft
