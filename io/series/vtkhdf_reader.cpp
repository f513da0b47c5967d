#include "io/series/vtkhdf_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/core/error.hpp"
#include "io/input_log.hpp"
#include "io/input_rules.hpp"

namespace weft {
namespace {

/// A dataset can take its values from any other file of the machine, which weft's own never do.
bool is_stored_in(hid_t file, hid_t dataset) {
  const Handle layout = H5Dget_create_plist(dataset), holder = H5Iget_file_id(dataset);
  return holder == file && H5Pget_external_count(layout) == 0 &&
         H5Pget_layout(layout) != H5D_VIRTUAL;
}

}  // namespace

VtkhdfReader::VtkhdfReader(std::filesystem::path path)
    : path_(std::move(path)), file_(open_to_read(confined(path_))) {
  note_input(path_);
  if (file_ < 0) damaged("its HDF5 header");
  require_known_format(path_, attribute("/", "weft_format"));
  frame_count_ = attribute("/VTKHDF/Steps", "NSteps");
  if (frame_count_ != 0) time(frame_count_ - 1);
}

std::int64_t VtkhdfReader::room() const {
  const Handle parts = H5Dopen2(file_, "/VTKHDF/Steps/PartOffsets", H5P_DEFAULT);
  return H5Sget_simple_extent_npoints(Handle(H5Dget_space(parts)));
}

std::int64_t VtkhdfReader::room_for_times() const {
  const Handle times = H5Dopen2(file_, "/VTKHDF/Steps/Values", H5P_DEFAULT);
  hsize_t rows = 0;
  H5Pget_chunk(Handle(H5Dget_create_plist(times)), 1, &rows);
  const auto length = static_cast<std::int64_t>(rows);
  return H5Sget_simple_extent_npoints(Handle(H5Dget_space(times))) <= length ? length : 0;
}

double VtkhdfReader::time(std::int64_t frame) const {
  return rows<double>("Steps/Values", frame, 1).front();
}

std::vector<double> VtkhdfReader::times() const {
  return rows<double>("Steps/Values", 0, frame_count_);
}

std::int64_t VtkhdfReader::point_count(std::int64_t frame) const {
  return entry("NumberOfPoints", entry("Steps/PartOffsets", frame));
}

std::vector<Vec3> VtkhdfReader::points(std::int64_t frame) const {
  const std::int64_t count = point_count(frame);
  std::vector<double> xyz = rows<double>("Points", entry("Steps/PointOffsets", frame), count);
  const std::span<Vec3> points = as_vectors(xyz);
  if (std::ssize(xyz) != 3 * count || !std::ranges::all_of(points, is_finite))
    damaged(fmt::format("the points of frame {}", frame));
  return {points.begin(), points.end()};
}

std::int64_t VtkhdfReader::mesh_number(std::int64_t frame) const {
  return entry("Steps/ConnectivityIdOffsets", frame, 2);
}

std::array<std::int64_t, 2> VtkhdfReader::rows_of(std::int64_t frame,
                                                  const std::string& array) const {
  const std::size_t slash = array.find('/');
  if (slash == std::string::npos) return {entry("Steps/PointOffsets", frame), point_count(frame)};
  const std::string group = array.substr(0, slash);
  const std::int64_t part = entry("Steps/PartOffsets", frame);
  if (group.ends_with("Data"))
    return {entry("Steps/" + std::string(array).insert(slash, "Offsets"), frame),
            entry(group == "PointData" ? "NumberOfPoints" : "Polygons/NumberOfCells", part)};
  const std::size_t column = group == "Lines" ? 1 : 2;
  if (array.ends_with("Offsets"))
    return {entry("Steps/CellOffsets", frame, column) + part,
            entry(group + "/NumberOfCells", part) + 1};
  return {entry("Steps/ConnectivityIdOffsets", frame, column),
          entry(group + "/NumberOfConnectivityIds", part)};
}

bool VtkhdfReader::is_of_one_mesh() const {
  H5L_info_t link{};
  return H5Lget_info(file_, "/Frames/0", &link, H5P_DEFAULT) >= 0 && link.type == H5L_TYPE_HARD &&
         (frame_count_ == 0 || entry("Steps/PartOffsets", frame_count_ - 1) == 0);
}

Mesh VtkhdfReader::mesh(std::int64_t frame) const {
  Mesh mesh{points(frame), {}, {}};
  const auto ids =
      rows<VertexId>("Polygons/Connectivity", mesh_number(frame),
                     entry("Polygons/NumberOfConnectivityIds", entry("Steps/PartOffsets", frame)));
  if (ids.size() % 3 != 0 ||
      std::ranges::any_of(ids, [&](VertexId v) { return v < 0 || v >= std::ssize(mesh.points); }))
    damaged(fmt::format("the triangles of frame {}", frame));
  for (std::size_t i = 0; i < ids.size(); i += 3)
    mesh.triangles.push_back({ids[i], ids[i + 1], ids[i + 2]});
  return mesh;
}

std::vector<VtkhdfReader::Field> VtkhdfReader::fields() const {
  std::vector<Field> all;
  for (const bool is_on_cells : {false, true}) {
    const Handle group =
        H5Gopen2(file_, is_on_cells ? "/VTKHDF/CellData" : "/VTKHDF/PointData", H5P_DEFAULT);
    std::array<char, 256> name{};
    for (hsize_t k = 0; H5Lget_name_by_idx(group, ".", H5_INDEX_NAME, H5_ITER_INC, k, name.data(),
                                           name.size(), H5P_DEFAULT) > 0;
         ++k) {
      const Handle data = H5Dopen2(group, name.data(), H5P_DEFAULT), space = H5Dget_space(data);
      Extent size{};
      if (H5Sget_simple_extent_ndims(space) == 2)
        H5Sget_simple_extent_dims(space, size.data(), nullptr);
      all.push_back({name.data(), is_on_cells,
                     H5Tget_class(Handle(H5Dget_type(data))) == H5T_INTEGER,
                     static_cast<int>(size[1])});
    }
  }
  return all;
}

Lines VtkhdfReader::lines(std::int64_t frame) const {
  const std::int64_t part = entry("Steps/PartOffsets", frame);
  Lines all{points(frame),
            rows<VertexId>("Lines/Offsets", entry("Steps/CellOffsets", frame, 1) + part,
                           entry("Lines/NumberOfCells", part) + 1)};
  if (all.starts.empty() || all.starts.front() != 0 ||
      all.starts.back() != std::ssize(all.points) ||
      std::ranges::adjacent_find(all.starts, [](VertexId a, VertexId b) { return b <= a + 1; }) !=
          all.starts.end())
    damaged(fmt::format("the lines of frame {}", frame));
  return all;
}

Guides VtkhdfReader::guides(std::int64_t frame) const {
  Guides all{lines(frame), vector_field(frame, "director"), {}, {}, {}};
  const std::int64_t count = std::ssize(all.lines.points);
  for (const auto& [name, list] :
       {std::pair<std::string, std::vector<std::int32_t>*>{"object", &all.object},
        {"parting", &all.parting},
        {"pinned", &all.pinned}}) {
    *list = rows<std::int32_t>("PointData/" + name, entry("Steps/PointDataOffsets/" + name, frame),
                               count);
    if (std::ssize(*list) != count) damaged(name);
  }
  if (std::ssize(all.directors) != count || !std::ranges::all_of(all.directors, is_finite))
    damaged("director");
  return all;
}

std::vector<Vec3> VtkhdfReader::vector_field(std::int64_t frame, const std::string& name) const {
  const std::vector<double> values = point_field(frame, name);
  std::vector<Vec3> vectors;
  if (std::ssize(values) != 3 * point_count(frame)) return vectors;
  for (std::size_t k = 0; k < values.size(); k += 3)
    vectors.push_back({values[k], values[k + 1], values[k + 2]});
  return vectors;
}

std::vector<double> VtkhdfReader::cell_field(std::int64_t frame, const std::string& name) const {
  if (H5Lexists(file_, ("/VTKHDF/CellData/" + name).c_str(), H5P_DEFAULT) <= 0) return {};
  return rows<double>("CellData/" + name, entry("Steps/CellDataOffsets/" + name, frame),
                      entry("Polygons/NumberOfCells", entry("Steps/PartOffsets", frame)));
}

std::vector<double> VtkhdfReader::point_field(std::int64_t frame, const std::string& name) const {
  if (H5Lexists(file_, ("/VTKHDF/PointData/" + name).c_str(), H5P_DEFAULT) <= 0) return {};
  return rows<double>("PointData/" + name, entry("Steps/PointDataOffsets/" + name, frame),
                      point_count(frame));
}

template <class Number>
std::vector<Number> VtkhdfReader::rows(const std::string& dataset, std::int64_t first,
                                       std::int64_t count) const {
  const Handle data = H5Dopen2(file_, ("/VTKHDF/" + dataset).c_str(), H5P_DEFAULT),
               in_file = H5Dget_space(data);
  const int dimensions = H5Sget_simple_extent_ndims(in_file);
  std::array<hsize_t, 2> size{0, 1};
  if (dimensions < 1 || dimensions > 2 || !is_stored_in(file_, data)) damaged(dataset);
  H5Sget_simple_extent_dims(in_file, size.data(), nullptr);
  const std::array<hsize_t, 2> start{static_cast<hsize_t>(first), 0},
      extent{static_cast<hsize_t>(count), size[1]};
  // Nothing is compressed, so no honest slice has more numbers than the file has bytes.
  if (start[0] > size[0] || extent[0] > size[0] - start[0] || size[1] == 0 ||
      extent[0] > std::filesystem::file_size(path_) / size[1])
    damaged(dataset);
  std::vector<Number> values(extent[0] * extent[1]);
  if (values.empty()) return values;
  H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), nullptr, extent.data(), nullptr);
  const Handle in_memory = H5Screate_simple(dimensions, extent.data(), nullptr);
  if (H5Dread(data, hdf5_type<Number>(), in_memory, in_file, H5P_DEFAULT, values.data()) < 0)
    damaged(dataset);
  return values;
}

std::int64_t VtkhdfReader::entry(const std::string& dataset, std::int64_t row,
                                 std::size_t column) const {
  const auto values = rows<std::int64_t>(dataset, row, 1);
  if (column >= values.size()) damaged(dataset);
  return values[column];
}

std::int64_t VtkhdfReader::attribute(const char* object, const char* name) const {
  const std::optional<std::int64_t> value = whole_attribute(file_, object, name);
  if (!value) damaged(name);
  return *value;
}

void VtkhdfReader::damaged(const std::string& part) const {
  throw InputError(fmt::format(
      "{}: cannot read {}, so this is damaged or not from weft; copy it again, or repeat the run",
      path_.string(), part));
}

}  // namespace weft
