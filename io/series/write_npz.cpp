#include "io/series/write_npz.hpp"

#include "io/series/npy.hpp"
#include "io/series/npz.hpp"

namespace weft {
namespace {

template <class Row>
void write_rows(NpzWriter& file, const std::string& name, const std::vector<Row>& rows) {
  if (rows.empty()) return;
  file.begin_array(name, !std::is_same_v<Row, Vec3>, {rows.size(), 3});
  file.write(rows);
}

template <class Numbers>
void write_integers(NpzWriter& file, const std::string& name, const Numbers& numbers) {
  if (numbers.empty()) return;
  file.begin_array(name, true, {numbers.size()});
  file.write(std::vector<std::int64_t>(numbers.begin(), numbers.end()));
}

void write_frames(NpzWriter& file, const std::string& name,
                  const std::vector<std::vector<Vec3>>& frames) {
  if (frames.empty()) return;
  file.begin_array(name, false, {frames.size(), frames[0].size(), 3});
  for (const std::vector<Vec3>& rows : frames) file.write(rows);
}

/// Writes the arrays that go with the cloth's mesh.
void describe_cloth(NpzWriter& file, const SeriesFrame& frame, const std::string& suffix) {
  write_rows(file, "triangles" + suffix, frame.cloth.triangles);
  write_rows(file, "rest" + suffix, frame.rest);
  const auto write_corners = [&](const std::string& name, const auto& rows, std::size_t width) {
    file.begin_array(name + suffix, false, {frame.cloth.triangles.size(), 3, width});
    file.write(rows);
  };
  if (frame.panels && frame.panels->points.size() == 3 * frame.cloth.triangles.size())
    write_corners("rest_corners", frame.panels->points, 3);
  if (!frame.cloth.uv.empty()) write_corners("uv", frame.cloth.uv, 2);
  write_integers(file, "object" + suffix, frame.objects());
  write_integers(file, "stitched" + suffix, frame.stitched);
}

/// Writes the arrays that go with the obstacles' mesh.
void describe_body(NpzWriter& file, const SeriesFrame& frame, const std::string& suffix) {
  write_rows(file, "body_triangles" + suffix, frame.obstacles.triangles);
  write_integers(file, "body_object" + suffix, frame.obstacle_object);
}

/// Writes a mesh's points as one array of all frames. If the mesh changes, each frame gets arrays
/// of its own.
void write_mesh(NpzWriter& file, const Series& series, Mesh SeriesFrame::* mesh,
                const std::string& name,
                void (*describe)(NpzWriter&, const SeriesFrame&, const std::string&)) {
  const std::int64_t count = series.frame_count();
  const bool is_stacked = !first_change_of_mesh(series, mesh);
  for (std::int64_t k = 0; k < count; ++k) {
    const SeriesFrame frame = series.frame(k);
    const std::vector<Vec3>& points = (frame.*mesh).points;
    if (!is_stacked) {
      describe(file, frame, npz_suffix(k));
      file.begin_array(name + npz_suffix(k), false, {points.size(), 3});
    } else if (k == 0) {
      describe(file, frame, "");
      file.begin_array(name, false, {static_cast<std::size_t>(count), points.size(), 3});
    }
    file.write(points);
  }
}

}  // namespace

void write_npz(const std::filesystem::path& path, const Series& series, const NpzExtras& extras) {
  NpzWriter file(path);
  const std::vector<double> times = times_of(series);
  file.begin_array("times", false, {times.size()});
  file.write(times);
  write_rows(file, "coarse_vertices", extras.map.vertices);
  write_rows(file, "coarse_weights", extras.map.weights);
  write_mesh(file, series, &SeriesFrame::cloth, "points", describe_cloth);
  if (!series.frame(0).obstacles.points.empty()) {
    write_mesh(file, series, &SeriesFrame::obstacles, "body_points", describe_body);
    write_integers(file, "body_yielding", extras.yielding);
    write_integers(file, "body_parents", extras.poses.parents);
    write_frames(file, "body_joints", extras.poses.joints);
    write_frames(file, "body_pose", extras.poses.turns);
  }
  file.finish();
}

}  // namespace weft
