#include "io/series/series_places.hpp"

#include <fmt/format.h>

namespace weft {
namespace {

constexpr std::size_t corners_array = 1, offsets_array = 2, first_field = 3;

bool has_lines(const FrameShape& shape) { return shape[corners_array].name.starts_with("Lines"); }

}  // namespace

void begin_series(Hdf5Layout& file, const FrameShape& shape) {
  for (const char* group :
       {"PointData", "CellData", "Steps/PointDataOffsets", "Steps/CellDataOffsets"})
    file.add_group(std::string("/VTKHDF/") + group);
  file.add_large_group("/Frames");
  file.set_attribute("/", "weft_format", {series_format});
  file.set_attribute("/VTKHDF", "Version", {2, 0});
  file.set_attribute("/VTKHDF", "Type", std::string("PolyData"));
  file.set_attribute("/VTKHDF/Steps", "NSteps", {std::int64_t{0}});
  for (const char* kind : {"Vertices", has_lines(shape) ? "Polygons" : "Lines", "Strips"})
    file.append(fmt::format("/VTKHDF/{}/Connectivity", kind), {}, 0);
}

void SeriesPlaces::advance(const FrameShape& shape) {
  for (const ArrayShape& array : shape) {
    if (array.unchanged && places_.contains(array.name)) continue;
    Place& place = places_[array.name];
    place = {{"/VTKHDF/" + array.name, place.slice.first + place.slice.rows, array.rows,
              array.columns, array.type},
             frames_};
  }
  ++frames_;
  parts_ += is_new(shape[corners_array].name) ? 1 : 0;
}

std::string SeriesPlaces::view_of(const std::string& name) const {
  return fmt::format("/Frames/{}/{}", places_.at(name).frame, name);
}

XdmfFrame SeriesPlaces::describe(const FrameShape& shape, double time,
                                 const std::function<std::string(std::int64_t)>& file_of) const {
  const auto array = [&](const std::string& name) {
    const Slice& rows = slice(name);
    return XdmfArray{name.substr(name.find('/') + 1),
                     file_of(places_.at(name).frame) + ":" + view_of(name),
                     rows.rows,
                     rows.columns,
                     H5Tget_class(rows.type) == H5T_INTEGER,
                     H5Tget_size(rows.type)};
  };
  XdmfFrame frame{time,
                  array(points_array),
                  array(has_lines(shape) ? "PointData/segment" : shape[corners_array].name),
                  {},
                  {}};
  for (const ArrayShape& field : std::span(shape).subspan(first_field))
    (field.name.starts_with("PointData") ? frame.point_fields : frame.cell_fields)
        .push_back(array(field.name));
  return frame;
}

std::vector<std::pair<std::string, Slice>> SeriesPlaces::new_views(const FrameShape& shape) const {
  std::vector<std::pair<std::string, Slice>> views;
  for (const ArrayShape& array : shape) {
    if (is_new(array.name) && &array != &shape[offsets_array])
      views.emplace_back(view_of(array.name), slice(array.name));
  }
  return views;
}

void SeriesPlaces::lay_out(Hdf5Layout& file, const FrameShape& shape, std::int64_t count) const {
  std::vector<std::pair<std::string, Slice>> views;
  // Whole numbers by dataset, with their columns.
  std::map<std::string, std::pair<int, std::vector<std::int64_t>>> tables;
  SeriesPlaces ahead = *this;
  while (ahead.frames_ < frames_ + count) {
    ahead.advance(shape);
    std::ranges::move(ahead.new_views(shape), std::back_inserter(views));
    for (const auto& [row, values] : ahead.table_rows(shape)) {
      tables[row.dataset].first = row.columns;
      std::ranges::copy(values, std::back_inserter(tables[row.dataset].second));
    }
  }
  for (const auto& [name, place] : ahead.places_) file.grow_to(place.slice, place.slice.rows);
  for (const auto& [name, table] : tables) file.append(name, table.second, table.first);
  for (const auto& [name, rows] : views) file.add_view(name, rows, ".");
}

std::vector<std::pair<Slice, std::vector<std::int64_t>>> SeriesPlaces::table_rows(
    const FrameShape& shape) const {
  std::vector<std::pair<Slice, std::vector<std::int64_t>>> rows;
  const auto add = [&](const std::string& name, std::initializer_list<std::int64_t> row) {
    rows.emplace_back(Slice{"/VTKHDF/" + name, (name.starts_with("Steps/") ? frames_ : parts_) - 1,
                            1, row.size() > 1 ? static_cast<int>(row.size()) : 0, H5T_NATIVE_INT64},
                      row);
  };
  const Slice &points = slice(points_array), &corners = slice(shape[corners_array].name),
              &offsets = slice(shape[offsets_array].name);
  if (is_new(shape[corners_array].name)) {
    add("NumberOfPoints", {points.rows});
    for (const std::string kind : {"Vertices", "Lines", "Polygons", "Strips"}) {
      const bool is_used = shape[corners_array].name.starts_with(kind);
      add(kind + "/NumberOfCells", {is_used ? offsets.rows - 1 : 0});
      add(kind + "/NumberOfConnectivityIds", {is_used ? corners.rows : 0});
      if (!is_used) add(kind + "/Offsets", {0});
    }
  }
  add("Steps/PartOffsets", {parts_ - 1});
  add("Steps/NumberOfParts", {1});
  add("Steps/PointOffsets", {points.first});
  for (const auto& [name, first] : {std::pair{"Steps/CellOffsets", offsets.first - (parts_ - 1)},
                                    {"Steps/ConnectivityIdOffsets", corners.first}})
    add(name, {0, has_lines(shape) ? first : 0, has_lines(shape) ? 0 : first, 0});
  for (const ArrayShape& field : std::span(shape).subspan(first_field))
    add("Steps/" + std::string(field.name).insert(field.name.find('/'), "Offsets"),
        {slice(field.name).first});
  return rows;
}

}  // namespace weft
