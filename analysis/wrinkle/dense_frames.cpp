#include "analysis/wrinkle/dense_frames.hpp"

#include <fmt/format.h>

#include "framework/geometry/strain.hpp"
#include "io/meshes/write_obj.hpp"
#include "io/png.hpp"
#include "io/series/looks.hpp"
#include "io/series/run_files.hpp"

namespace weft {

void DenseFrames::reserve_in(OutputFolder& output, const Appearance& appearance,
                             const DensePart& part) {
  std::vector<std::string> patterns;
  for (const auto& [name, content] : appearance.files()) patterns.push_back(name);
  for (const auto& [name, overlay] : part.overlays)
    patterns.insert(patterns.end(), {name + ".vtkhdf", name + ".xdmf"});
  for (const auto& [name, image] : part.maps)
    patterns.insert(patterns.end(), {"maps/charts.obj", "maps/" + name + "_[0-9][0-9][0-9]*.png"});
  output.reserve(patterns);
}

DenseFrames::DenseFrames(OutputFolder& output, const Guide& guide, const Appearance& appearance,
                         const OpenStitches& stitches, std::int64_t fixed_count)
    : comm_(output.comm()),
      guide_(guide),
      appearance_(appearance),
      stitches_(stitches),
      output_(output),
      is_fixed_(fixed_count > 0),
      cloth_(comm_, output.path() / "cloth", {fixed_count, false, is_fixed_ ? 0 : 1 << 16}) {
  on_root(comm_, [&] { write_look_files(output.path(), appearance.files()); });
}

/// Against the guide's mesh, which has no seams.
std::vector<Vec2> DenseFrames::stretches(const LocalTriangles& local) const {
  const auto& at = local.corners;
  std::vector<Vec3> rest(at.size());
  for (std::size_t v = 0; v < at.size(); ++v) rest[v] = point_at(guide_.mesh, at[v].place);
  std::vector<Vec2> values;
  values.reserve(local.triangles.size());
  for (const auto& [a, b, c] : local.triangles)
    values.push_back(
        Deformation(RestFrame({rest[a], rest[b], rest[c]}), at[a].point, at[b].point, at[c].point)
            .stretches());
  return values;
}

void DenseFrames::append(const SeriesFrame& coarse, const DensePart& part) {
  const std::size_t count = part.points.size();
  std::vector<std::int32_t> objects(count), ranks(count, comm_.rank()), stitched(count);
  std::vector<Vec3> rest(count);
  for (std::size_t v = 0; v < count; ++v) {
    objects[v] = guide_.objects[guide_.mesh.triangles[part.places[v].triangle][0]];
    rest[v] = point_at(guide_.mesh, part.places[v]);
    stitched[v] = stitches_.has(part.places[v]) ? 1 : 0;
  }
  const LocalTriangles local(comm_, part);
  const std::vector<Vec2> stretch = stretches(local);
  FramePart stored{part.points,
                   part.triangles,
                   is_fixed_,
                   false,
                   {field("object", objects, is_fixed_), field("rest", rest, is_fixed_),
                    field("rank", ranks, is_fixed_)},
                   {field("stretch", stretch)}};
  if (!stitches_.empty()) stored.point_fields.push_back(field("stitched", stitched, is_fixed_));
  const auto [uv, look] =
      is_fixed_ && count_ > 0 ? Appearance::OfTriangles{} : appearance_.of(local);
  if (appearance_.has_uv()) stored.cell_fields.push_back(field("uv", uv, is_fixed_));
  if (appearance_.has_looks()) stored.cell_fields.push_back(field("look", look, is_fixed_));
  cloth_.append(coarse.time, stored);
  on_root(comm_, [&] {
    append_body(coarse);
    append_beside(coarse, part);
  });
  ++count_;
}

SeriesWriter& DenseFrames::writer_for(const std::string& name) {
  return others_
      .try_emplace(name, Comm::self(), output_.path() / name, SeriesPlan{0, false, 1 << 13})
      .first->second;
}

void DenseFrames::append_body(const SeriesFrame& coarse) {
  const Mesh& body = coarse.obstacles;
  if (body.points.empty()) return;
  const bool is_same = is_same_mesh(body, last_body_);
  FramePart stored{
      body.points, body.triangles, is_same, is_same && body.points == last_body_.points, {}, {}};
  const std::vector<std::int32_t> objects(coarse.obstacle_object.begin(),
                                          coarse.obstacle_object.end());
  if (!objects.empty()) stored.point_fields.push_back(field("object", objects, is_same));
  if (!coarse.obstacle_rest.empty())
    stored.point_fields.push_back(field("rest", coarse.obstacle_rest, is_same));
  writer_for("obstacles").append(coarse.time, stored);
  last_body_ = body;
}

void DenseFrames::append_beside(const SeriesFrame& coarse, const DensePart& part) {
  for (const auto& [name, overlay] : part.overlays) {
    if (!others_.contains(name)) output_.add(std::vector{name + ".vtkhdf", name + ".xdmf"});
    output_.add(views_name(name, count_));
    FramePart stored{overlay.mesh.points, overlay.mesh.triangles, false, false, {}, {}};
    for (const auto& [label, values] : overlay.numbers)
      stored.point_fields.push_back(field(label, values));
    for (const auto& [label, values] : overlay.vectors)
      stored.point_fields.push_back(field(label, values));
    writer_for(name).append(coarse.time, stored);
  }
  if (!part.maps.empty() && count_ == 0) {
    write_obj(output_.add("maps/charts.obj"),
              {guide_.positions(coarse.cloth.points), guide_.mesh.triangles, guide_.mesh.uv});
  }
  for (const auto& [name, image] : part.maps)
    output_.write(fmt::format("maps/{}_{:04}.png", name, count_), png_bytes(image));
}

}  // namespace weft
