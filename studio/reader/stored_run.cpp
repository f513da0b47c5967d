#include "studio/reader/stored_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "analysis/runs/status.hpp"
#include "analysis/runs/stored_record.hpp"
#include "framework/core/error.hpp"
#include "framework/core/text.hpp"
#include "io/meshes/read_mesh.hpp"
#include "io/series/looks.hpp"
#include "io/series/run_files.hpp"
#include "io/series/series_writer.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

constexpr float no_value = std::numeric_limits<float>::quiet_NaN();

/// These describe the mesh, and say nothing as colours or numbers.
bool is_shown(const VtkhdfReader::Field& field) {
  return field.name != "uv" && field.name != "corner_rest" && field.name != "look" &&
         field.name != segment_field;
}

std::vector<double> rows_of(const VtkhdfReader& series, std::int64_t frame,
                            const VtkhdfReader::Field& field) {
  return field.is_on_cells ? series.cell_field(frame, field.name)
                           : series.point_field(frame, field.name);
}

/// Returns whole numbers from 0 up to `end`, or none if the field has another size than `count`.
std::vector<std::int32_t> indices_in(const std::vector<double>& field, std::size_t count,
                                     std::size_t end) {
  if (field.size() != count ||
      !std::ranges::all_of(field, [&](double x) { return x >= 0 && x < static_cast<double>(end); }))
    return {};
  return {field.begin(), field.end()};
}

/// The frames of closing seams have no record.
Json record_if_any(const fs::path& folder) {
  return exists(folder / record_file) ? read_record(folder) : Json::object();
}

Json status_of(const fs::path& folder) {
  if (const Json record = record_if_any(folder); record.empty() || record.contains("wrinkle"))
    return {{"status", "done"}};
  const RunStatus status = read_status(folder);
  return {{"status", status.status},
          {"message", status.message},
          {"time", status.time},
          {"endTime", status.end_time},
          {"limit", status.limit},
          {"explanation", status.explanation},
          {"tightestContact", status.tightest_contact}};
}

}  // namespace

StoredRun::StoredRun(fs::path folder) : folder_(std::move(folder)) {
  std::set<fs::path> others;
  std::error_code error;
  for (const fs::path& file : fs::directory_iterator(folder_, error)) {
    if (file.extension() == ".vtkhdf" && file.stem() != "cloth") others.insert(file);
  }
  series_.emplace_back(folder_ / "cloth.vtkhdf");
  for (const fs::path& file : others) {
    // The other series are written before the cloth's, so only one that is unused lags behind.
    if (VtkhdfReader series(file); series.frame_count() >= cloth().frame_count())
      series_.push_back(std::move(series));
  }
}

Message StoredRun::summary() const {
  Json fields = Json::object();
  for (const VtkhdfReader& series : series_) {
    for (const VtkhdfReader::Field& field : series.fields()) {
      if (is_shown(field) && !fields.contains(field.name))
        fields[field.name] = {{"onCells", field.is_on_cells},
                              {"whole", field.is_whole},
                              {"columns", std::max(1, field.columns)}};
    }
  }
  Message result(status_of(folder_));
  result.header["fields"] = fields;
  result.header["times"] = cloth().times();
  return result;
}

std::string StoredRun::shape_key(std::int64_t frame) const {
  // A run that replaces this one has another record of its scene, or other triangles.
  const Json record = record_if_any(folder_);
  return fmt::format("{}-{}-{}", text_hash(compact(record.value("scene", Json()))), series_.size(),
                     cloth().mesh_number(frame));
}

Message StoredRun::shape(std::int64_t frame) const {
  ShownShape shape;
  shape.objects = record_if_any(folder_).value("objects", Json::array());
  std::vector<Look> looks = read_looks(folder_);
  std::size_t cloth_triangles = 0;
  for (const VtkhdfReader& series : series_) {
    const Mesh mesh = series.mesh(frame);
    const std::size_t count = mesh.points.size();
    std::vector<std::int32_t> owners =
        indices_in(series.point_field(frame, "object"), count, 1000000);
    if (&series != &cloth() && count > 0 &&
        (owners.empty() || std::ranges::max(owners) >= std::ssize(shape.objects))) {
      const std::string kind = mesh.triangles.empty() ? "threads" : "obstacle";
      owners.assign(count, static_cast<std::int32_t>(shape.objects.size()));
      shape.objects.push_back({{"name", kind}, {"kind", kind}});
    }
    owners.resize(count);
    while (!owners.empty() && std::ssize(shape.objects) <= std::ranges::max(owners))
      shape.objects.push_back({{"name", "cloth"}, {"kind", "cloth"}});
    for (const std::int32_t v :
         indices_in(series.point_field(frame, segment_field), 2 * count, count))
      shape.segments.push_back(static_cast<std::int32_t>(shape.object.size()) + v);
    shape.append(mesh, owners);
    if (&series == &cloth()) cloth_triangles = mesh.triangles.size();
  }
  std::ranges::copy(indices_in(cloth().cell_field(frame, "look"), cloth_triangles, looks.size()),
                    shape.look.begin());
  if (std::ranges::any_of(looks, [](const Look& look) { return !look.texture.empty(); })) {
    const std::vector<double> uv = cloth().cell_field(frame, "uv");
    if (uv.size() == 6 * cloth_triangles) shape.uv.assign(uv.begin(), uv.end());
  }
  looks.resize(std::max(looks.size(), shape.objects.size()));
  // A panel's look takes the usual colour of the object that it is part of.
  std::vector<std::size_t> owner(looks.size());
  std::iota(owner.begin(), owner.end(), 0);
  for (std::size_t t = 0; t < shape.look.size(); ++t)
    owner[shape.look[t]] = shape.object[shape.triangles[3 * t]];
  for (std::size_t k = 0; k < looks.size(); ++k) {
    const bool is_known = owner[k] < shape.objects.size();
    shape.add_look(
        looks[k],
        usual_colour_of(is_known ? shape.objects[owner[k]].value("kind", "") : "", owner[k]));
  }
  return shape.message(shape_key(frame));
}

std::vector<Vec3> StoredRun::points(std::int64_t frame) const {
  std::vector<Vec3> all;
  for (const VtkhdfReader& series : series_)
    std::ranges::copy(series.points(frame), std::back_inserter(all));
  return all;
}

std::vector<float> StoredRun::field(std::int64_t frame, const std::string& name, int column) const {
  std::vector<float> values;
  for (const VtkhdfReader& series : series_) {
    const std::vector<VtkhdfReader::Field> fields = series.fields();
    const auto field = std::ranges::find(fields, name, &VtkhdfReader::Field::name);
    if (field == fields.end()) {
      values.resize(values.size() + series.point_count(frame), no_value);
      continue;
    }
    const std::vector<double> rows = rows_of(series, frame, *field);
    const int width = std::max(1, field->columns);
    for (auto row = rows.begin(); rows.end() - row >= width; row += width)
      values.push_back(static_cast<float>(
          column >= 0 ? row[std::min(column, width - 1)]
                      : std::sqrt(std::inner_product(row, row + width, row, 0.0))));
    // Only the cloth has fields on its triangles.
    if (field->is_on_cells) break;
  }
  return values;
}

Json StoredRun::values_at(std::int64_t frame, std::int64_t vertex, std::int64_t triangle) const {
  Json values = Json::object();
  for (const VtkhdfReader& series : series_) {
    if (vertex < 0) break;
    if (const std::int64_t count = series.point_count(frame); vertex >= count) {
      vertex -= count;
      continue;
    }
    const Vec3 point = series.points(frame)[vertex];
    values["position"] = {point.x, point.y, point.z};
    for (const VtkhdfReader::Field& field : series.fields()) {
      const std::int64_t width = std::max(1, field.columns),
                         row = field.is_on_cells ? triangle : vertex;
      if (!is_shown(field) || row < 0) continue;
      if (const std::vector<double> rows = rows_of(series, frame, field);
          row < std::ssize(rows) / width)
        values[field.name] =
            std::vector(rows.begin() + width * row, rows.begin() + width * (row + 1));
    }
    break;
  }
  return values;
}

std::int64_t StoredRun::frame_at(double time) const {
  const std::vector<double> times = cloth().times();
  return std::ranges::min_element(times, {}, [&](double t) { return std::abs(t - time); }) -
         times.begin();
}

Message refused_start(const fs::path& folder) {
  Message result({{"status", "refused"}, {"fields", Json::object()}, {"times", Json::array()}});
  add_evidence(result, read_mesh(folder / "intersections.obj", MeshUse::surface));
  return result;
}

}  // namespace weft
