#include "analysis/wrinkle/dense_frames.hpp"

#include <fmt/format.h>

#include "analysis/wrinkle/point_owners.hpp"
#include "framework/geometry/strain.hpp"
#include "io/meshes/write_obj.hpp"
#include "io/png.hpp"
#include "io/series/run_files.hpp"

namespace weft {

void DenseFrames::reserve_in(OutputFolder& output, const DensePart& part) {
  std::vector<std::string> patterns;
  for (const auto& [name, overlay] : part.overlays)
    patterns.insert(patterns.end(), {name + ".vtkhdf", name + ".xdmf"});
  for (const auto& [name, image] : part.maps)
    patterns.insert(patterns.end(), {"maps/charts.obj", "maps/" + name + "_[0-9][0-9][0-9]*.png"});
  output.reserve(patterns);
}

DenseFrames::DenseFrames(OutputFolder& output, const Guide& guide, std::int64_t fixed_count)
    : comm_(output.comm()),
      guide_(guide),
      output_(output),
      is_fixed_(fixed_count > 0),
      cloth_(comm_, output.path() / "cloth", {fixed_count, false, is_fixed_ ? 0 : 1 << 16}) {}

/// Against the guide's mesh, which has no seams.
std::vector<Vec2> DenseFrames::stretches(const DensePart& part) const {
  std::vector<std::array<VertexId, 3>> triangles = part.triangles;
  const auto at = PointOwners(comm_, part).fetch(renumber_corners(triangles), [&](std::size_t v) {
    return std::array{point_at(guide_.mesh, part.places[v]), part.points[v]};
  });
  std::vector<Vec2> values;
  values.reserve(triangles.size());
  for (const auto& [a, b, c] : triangles)
    values.push_back(
        Deformation(RestFrame({at[a][0], at[b][0], at[c][0]}), at[a][1], at[b][1], at[c][1])
            .stretches());
  return values;
}

void DenseFrames::append(const GuideFrame& frame, const DensePart& part) {
  const std::size_t count = part.points.size();
  std::vector<std::int32_t> objects(count), ranks(count, comm_.rank());
  std::vector<Vec3> rest(count);
  for (std::size_t v = 0; v < count; ++v) {
    objects[v] = guide_.objects[guide_.mesh.triangles[part.places[v].triangle][0]];
    rest[v] = point_at(guide_.mesh, part.places[v]);
  }
  const std::vector<Vec2> stretch = stretches(part);
  cloth_.append(frame.time, {part.points,
                             part.triangles,
                             is_fixed_,
                             false,
                             {field("object", objects, is_fixed_), field("rest", rest, is_fixed_),
                              field("rank", ranks, is_fixed_)},
                             {field("stretch", stretch)}});
  on_root(comm_, [&] { append_beside(frame, part); });
  ++count_;
}

SeriesWriter& DenseFrames::writer_for(const std::string& name) {
  return others_
      .try_emplace(name, Comm::self(), output_.path() / name, SeriesPlan{0, false, 1 << 13})
      .first->second;
}

void DenseFrames::append_beside(const GuideFrame& frame, const DensePart& part) {
  if (const Mesh& body = frame.body.mesh(); !body.points.empty()) {
    writer_for("obstacles")
        .append(frame.time, {body.points,
                             body.triangles,
                             body.triangles == last_body_.triangles,
                             body.points == last_body_.points,
                             {},
                             {}});
    last_body_ = body;
  }
  for (const auto& [name, overlay] : part.overlays) {
    if (!others_.contains(name)) output_.add(std::vector{name + ".vtkhdf", name + ".xdmf"});
    output_.add(views_name(name, count_));
    FramePart stored{overlay.mesh.points, overlay.mesh.triangles, false, false, {}, {}};
    for (const auto& [label, values] : overlay.numbers)
      stored.point_fields.push_back(field(label, values));
    for (const auto& [label, values] : overlay.vectors)
      stored.point_fields.push_back(field(label, values));
    writer_for(name).append(frame.time, stored);
  }
  if (!part.maps.empty() && count_ == 0) {
    write_obj(output_.add("maps/charts.obj"),
              {{frame.x.begin(), frame.x.end()}, guide_.mesh.triangles, guide_.mesh.uv});
  }
  for (const auto& [name, image] : part.maps)
    output_.write(fmt::format("maps/{}_{:04}.png", name, count_), png_bytes(image));
}

}  // namespace weft
