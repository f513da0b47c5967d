#include "io/series/run_series.hpp"

#include <map>

#include "framework/geometry/box.hpp"
#include "io/input_log.hpp"
#include "io/series/looks.hpp"
#include "io/series/run_files.hpp"
#include "io/series/vtkhdf_reader.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

class RunSeries final : public Series {
 public:
  explicit RunSeries(const fs::path& folder)
      : cloth_(folder / "cloth.vtkhdf"), looks_(read_looks(folder)) {
    if (cloth_.frame_count() > 0) read_garment(0);
    if (exists(folder / "obstacles.vtkhdf")) obstacles_.emplace(folder / "obstacles.vtkhdf");
    if (exists(folder / "threads.vtkhdf")) threads_.emplace(folder / "threads.vtkhdf");
    if (exists(folder / "hair.vtkhdf") && cloth_.frame_count() > 0)
      first_hair_ = std::make_shared<const Guides>(hair_.emplace(folder / "hair.vtkhdf").guides(0));
  }
  std::int64_t frame_count() const override { return cloth_.frame_count(); }
  double time(std::int64_t number) const override { return cloth_.time(number); }

  SeriesFrame frame(std::int64_t number) const override {
    SeriesFrame frame{cloth_.time(number),
                      cloth_.mesh(number),
                      obstacles_ ? obstacles_->mesh(number) : Mesh{},
                      cloth_.cell_field(number, "stretch"),
                      cloth_.point_field(number, "object"),
                      cloth_.point_field(number, "pressure")};
    frame.rest = cloth_.vector_field(number, "rest");
    if (hair_) frame.hair = hair_->guides(number);
    frame.first_hair = first_hair_;
    if (threads_) frame.threads = threads_->lines(number);
    if (panels_ && cloth_.mesh_number(number) != garment_mesh_) read_garment(number);
    if (panels_ && start_.size() == frame.cloth.points.size()) frame.rest = start_;
    frame.panels = panels_;
    frame.ease = cloth_.point_field(number, "ease");
    frame.layer = cloth_.point_field(number, "layer");
    frame.stitched = cloth_.point_field(number, "stitched");
    const std::vector<double> uv = cloth_.cell_field(number, "uv");
    for (std::size_t k = 0; k < uv.size() && uv.size() == 6 * frame.cloth.triangles.size(); k += 6)
      frame.cloth.uv.push_back(
          {{{uv[k], uv[k + 1]}, {uv[k + 2], uv[k + 3]}, {uv[k + 4], uv[k + 5]}}});
    if (looks_.empty() && std::ranges::all_of(uv, [](double x) { return x == 0; }))
      frame.cloth.uv.clear();
    if (obstacles_) frame.obstacle_object = obstacles_->point_field(number, "object");
    if (looks_.empty()) return frame;
    frame.looks = looks_;
    frame.look = cloth_.cell_field(number, "look");

    if (obstacles_) frame.obstacle_rest = obstacles_->vector_field(number, "rest");
    return frame;
  }

 private:
  /// The panels' texture coordinates lie side by side.
  void read_garment(std::int64_t number) const {
    garment_mesh_ = cloth_.mesh_number(number);
    const std::vector<double> corners = cloth_.cell_field(number, "corner_rest"),
                              panel = cloth_.cell_field(number, "panel"),
                              object = cloth_.point_field(number, "object");
    if (corners.empty() || corners.size() != 9 * panel.size()) return;
    const Mesh first = cloth_.mesh(number);
    Mesh soup;
    std::vector<std::pair<double, double>> keys;
    std::map<std::pair<double, double>, Box> boxes;
    for (std::size_t k = 0; k < corners.size(); k += 3)
      soup.points.push_back({corners[k], corners[k + 1], corners[k + 2]});
    for (VertexId t = 0; t < std::ssize(panel); ++t) {
      soup.triangles.push_back({3 * t, 3 * t + 1, 3 * t + 2});
      keys.emplace_back(object.size() == first.points.size() ? object[first.triangles[t][0]] : 0,
                        panel[t]);
      for (const VertexId v : soup.triangles.back()) boxes[keys.back()].add(soup.points[v]);
    }
    double side = 0;
    for (const auto& [key, box] : boxes)
      side = std::max({side, 1.02 * box.size().x, 1.02 * box.size().y});
    const double across = std::ceil(std::sqrt(boxes.size()));
    for (double cell = 0; auto& [key, box] : boxes) {
      box.low -= side * Vec3{std::fmod(cell, across), std::floor(cell / across), 0};
      ++cell;
    }
    soup.uv.resize(keys.size());
    for (std::size_t v = 0; v < soup.points.size(); ++v) {
      const Vec3 p = (soup.points[v] - boxes[keys[v / 3]].low) / (side * across);
      soup.uv[v / 3][v % 3] = {p.x, p.y};
    }
    start_ = cloth_.vector_field(number, "start");
    if (start_.empty() && garment_mesh_ == 0) start_ = cloth_.points(0);
    panels_ = std::make_shared<const Mesh>(std::move(soup));
  }

  VtkhdfReader cloth_;
  std::optional<VtkhdfReader> obstacles_, hair_, threads_;
  std::shared_ptr<const Guides> first_hair_;
  std::vector<Look> looks_;
  /// These describe a garment as it is in the frames that have one mesh.
  mutable std::int64_t garment_mesh_ = 0;
  mutable std::vector<Vec3> start_;
  mutable std::shared_ptr<const Mesh> panels_;
};

}  // namespace

std::unique_ptr<Series> open_run(const fs::path& folder) {
  // The run is an input as a whole, though only its series are read.
  for (const std::string& name : run_file_names()) note_input(folder / name);
  return std::make_unique<RunSeries>(folder);
}

}  // namespace weft
