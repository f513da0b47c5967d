#include "framework/garments/mesher.hpp"

#include <fmt/format.h>

#include "framework/core/text.hpp"
#include "framework/garments/borders.hpp"
#include "framework/garments/delaunay.hpp"
#include "framework/garments/editor.hpp"
#include "framework/geometry/adjacency.hpp"
#include "framework/geometry/place.hpp"
#include "framework/model/capacity.hpp"
#include "framework/parallel/long_phase.hpp"

namespace weft {
namespace {

// Crowded sides are halved in the first rounds alone, since next to a sharp corner there is no end
// to it.
constexpr int quality_rounds = 6, most_rounds = 12;
// After those rounds, more faults than this must dwindle. Along a sliver they would only double.
constexpr std::size_t few_faults = 32;

class Mesher {
 public:
  explicit Mesher(const SewingPattern& pattern) : pattern_(pattern), borders_(pattern) {}

  MeshShare mesh() {
    for (int round = 0; round < most_rounds; ++round) {
      const std::size_t halved = faults_.size();
      mesh_ = {};
      pieces_.clear();
      faults_.clear();
      crowded_.clear();
      for (int panel = 0; panel < std::ssize(pattern_.panels); ++panel) add_panel(panel);
      std::erase_if(pieces_, [](const Piece& piece) { return piece.is_end(); });
      if (faults_.empty()) {
        stitch();
        find_collapses();
      }
      if (round < quality_rounds) faults_.merge(crowded_);
      if (faults_.empty()) {
        wind();
        mesh_.vertex_count = std::ssize(mesh_.vertices);
        mesh_.triangle_count = std::ssize(mesh_.triangles);
        return std::move(mesh_);
      }
      if (round > quality_rounds && faults_.size() > std::max(halved, few_faults)) break;
      borders_.halve(faults_);
    }
    const Panel& panel = pattern_.panels[faulty_panel_];
    throw InputError(
        fmt::format("{}: panel '{}' has a part that is too narrow to mesh and sew; widen it",
                    panel.place, printable(panel.name)));
  }

 private:
  struct Piece {
    Borders::Sample sample;
    int panel;
    VertexId from, to;
    /// Whether it is inside its panel, and so has two triangles.
    bool is_inner;
    /// The last point of an open line begins no segment.
    bool is_end() const { return sample.from == sample.to; }

    Borders::Span span() const { return {sample.track, std::min(sample.from, sample.to)}; }
  };

  bool is_sewn(const Borders::Sample& sample) const {
    return sample.track < std::ssize(pattern_.seams);
  }

  void blame(const Piece& segment) {
    if (!segment.is_end()) faults_.insert(segment.span());
    faulty_panel_ = segment.panel;
  }

  void add_panel(int number) {
    const VertexId first = std::ssize(mesh_.vertices);
    const std::size_t first_segment = pieces_.size();
    std::vector<std::vector<RimPoint>> rims;
    std::vector<Polygon> polygons;
    VertexId next = first;
    const Panel& panel = pattern_.panels[number];
    std::vector<bool> are_lines_closed;
    are_lines_closed.reserve(panel.lines.size());
    for (const PanelLoop& line : panel.lines) are_lines_closed.push_back(is_closed(line));
    for (const auto& loop : borders_.samples(number)) {
      rims.emplace_back();
      polygons.emplace_back();
      for (VertexId k = 0, n = std::ssize(loop); k < n; ++k) {
        rims.back().push_back({loop[k].point, is_sewn(loop[k]) || is_sewn(loop[(k + n - 1) % n])});
        polygons.back().push_back(loop[k].point);
        pieces_.push_back(
            {loop[k], number, next + k, next + (k + 1) % n, rims.size() > panel.loops.size()});
      }
      next += std::ssize(loop);
    }
    const std::vector<std::int32_t> touching = touching_sides(polygons, are_lines_closed);
    for (const std::int32_t side : touching) blame(pieces_[first_segment + side]);
    if (!touching.empty()) return;

    const PlaneMesh plane = fill_polygons(rims, pattern_.edge_length, are_lines_closed);
    for (const std::int32_t side : plane.crowded)
      crowded_.insert(pieces_[first_segment + side].span());
    for (const Vec3& point : plane.points)
      mesh_.vertices.push_back({std::ssize(mesh_.vertices), panel.position(point)});
    const Mat3 to_grain = rotation({0, 0, 1}, -panel.grain);
    for (const auto& corners : plane.triangles) {
      TriangleRecord triangle{std::ssize(mesh_.triangles), {}, {}, {}, number};
      for (int k = 0; k < 3; ++k) {
        const Vec3 point = plane.points[corners[k]], along = to_grain * point;
        triangle.vertices[k] = first + corners[k];
        triangle.rest[k] = {point.x, point.y, panel_spacing * number};
        triangle.uv[k] = {along.x, along.y};
      }
      mesh_.triangles.push_back(triangle);
    }
  }

  void stitch() {
    std::map<Borders::Span, std::map<int, std::array<VertexId, 2>>> ends;
    for (const Piece& s : pieces_) {
      if (is_sewn(s.sample))
        ends[s.span()][s.sample.side] =
            s.sample.from < s.sample.to ? std::array{s.from, s.to} : std::array{s.to, s.from};
    }
    std::set<std::pair<VertexId, VertexId>> made;
    for (const auto& [span, sides] : ends) {
      for (int side = 1; side < std::ssize(sides); ++side) {
        for (int k = 0; k < 2; ++k) {
          const VertexId a = sides.at(0)[k], b = sides.at(side)[k];
          if (a != b && made.insert(std::minmax(a, b)).second)
            mesh_.stitching.stitches.push_back({a, b, borders_.seam_of(span.first, side)});
        }
      }
    }
  }

  struct Sharing {
    const Piece* piece = nullptr;
    int triangles = 0;
  };

  /// For each segment, one of its sides, and how many triangles all of them have.
  std::map<Borders::Span, Sharing> triangles_by_span() const {
    std::map<Borders::Span, Sharing> spans;
    for (const Piece& s : pieces_)
      spans[s.span()] = {&s, spans[s.span()].triangles + (s.is_inner ? 2 : 1)};
    return spans;
  }

  /// Welding must not shrink an edge to a point, nor join two that no seam joins.
  void find_collapses() {
    const Joins joins(mesh_.stitching.stitches);
    const auto welded = [&](VertexId a, VertexId b) -> std::pair<VertexId, VertexId> {
      return std::minmax({joins.group(a), joins.group(b)});
    };
    std::map<std::pair<VertexId, VertexId>, int> spare;
    for (const TriangleRecord& t : mesh_.triangles) {
      abandon_if_asked();
      for (int k = 0; k < 3; ++k)
        spare.try_emplace(welded(t.vertices[k], t.vertices[(k + 1) % 3]), 2).first->second -= 1;
    }
    // Each edge may have two triangles, or as many as the sides of its one segment bring.
    for (const auto& [span, sharing] : triangles_by_span())
      spare[welded(sharing.piece->from, sharing.piece->to)] += sharing.triangles - 2;
    std::set<VertexId> crushed;
    for (const auto& [edge, count] : spare) {
      if (count < 0 || edge.first == edge.second) crushed.insert({edge.first, edge.second});
    }
    for (const Piece& s : pieces_) {
      const auto [a, b] = welded(s.from, s.to);
      if (crushed.contains(a) || crushed.contains(b)) blame(s);
    }
  }

  void wind() {
    const Joins joins(mesh_.stitching.stitches);
    Mesh welded;
    for (const Vertex& vertex : mesh_.vertices) welded.points.push_back(vertex.rest);
    for (const TriangleRecord& t : mesh_.triangles)
      welded.triangles.push_back(
          {joins.group(t.vertices[0]), joins.group(t.vertices[1]), joins.group(t.vertices[2])});
    Mesh wound = welded;
    abandon_if_asked();
    const Adjacency adjacency = orient(wound);
    abandon_if_asked();
    refuse_twists(wound, adjacency, joins);

    const std::size_t parts = std::ranges::max(adjacency.parts) + 1;
    std::vector<Vec3> middles(parts);
    std::vector<double> counts(parts), outwardness(parts);
    const auto corners = [&](const TriangleRecord& t) {
      return std::array{welded.points[t.vertices[0]], welded.points[t.vertices[1]],
                        welded.points[t.vertices[2]]};
    };
    const auto is_turned = [&](const TriangleRecord& t) {
      return wound.triangles[t.id] != welded.triangles[t.id];
    };
    for (const TriangleRecord& t : mesh_.triangles) {
      const std::int32_t part = adjacency.parts[t.id];
      middles[part] += (corners(t)[0] - middles[part]) / ++counts[part];
    }
    for (const TriangleRecord& t : mesh_.triangles) {
      const std::int32_t part = adjacency.parts[t.id];
      outwardness[part] +=
          (is_turned(t) ? -1 : 1) * dot(area_vector(corners(t)), corners(t)[0] - middles[part]);
    }
    for (TriangleRecord& t : mesh_.triangles) {
      if (is_turned(t) == (outwardness[adjacency.parts[t.id]] < -1e-9)) continue;
      std::swap(t.vertices[1], t.vertices[2]);
      std::swap(t.rest[1], t.rest[2]);
      std::swap(t.uv[1], t.uv[2]);
      // So that a print reads the right way from outside.
      for (Vec2& uv : t.uv) uv.x = -uv.x;
    }
  }

  /// No one seam is at fault, but a twisted one has the longest stitches.
  void refuse_twists(const Mesh& wound, const Adjacency& adjacency, const Joins& joins) const {
    std::set<std::pair<VertexId, VertexId>> borders;
    for (std::size_t side = 0; side < adjacency.twins.size(); ++side) {
      const auto& corners = wound.triangles[side / 3];
      if (adjacency.twins[side] < 0)
        borders.insert(std::minmax(corners[side % 3], corners[(side + 1) % 3]));
    }
    for (const auto& [span, sharing] : triangles_by_span()) {
      if (sharing.triangles != 2)
        borders.erase(
            std::minmax({joins.group(sharing.piece->from), joins.group(sharing.piece->to)}));
    }
    if (borders.empty()) return;
    const auto twist = [&](const Stitch& stitch) {
      return norm(mesh_.vertices[stitch.a].rest - mesh_.vertices[stitch.b].rest);
    };
    const Seam& seam = pattern_.seams[std::ranges::max(mesh_.stitching.stitches, {}, twist).row];
    throw InputError(
        fmt::format("{}: the seams leave the garment with one side, like a Moebius band; check the "
                    "ends of '{}' first",
                    seam.place, printable(seam.name)));
  }

  const SewingPattern& pattern_;
  Borders borders_;
  MeshShare mesh_;
  std::vector<Piece> pieces_;
  std::set<Borders::Span> faults_, crowded_;
  int faulty_panel_ = 0;
};

}  // namespace

MeshShare mesh_pattern(const SewingPattern& pattern) {
  for (const Panel& panel : pattern.panels) check_outline(panel);
  return Mesher(pattern).mesh();
}

Words gathers_of(const SewingPattern& pattern) {
  const Borders borders(pattern);
  Words sentences;
  for (int seam = 0; seam < std::ssize(pattern.seams); ++seam) {
    const auto [a, b] = borders.course(seam).lengths;
    if (std::max(a, b) > 1.1 * std::min(a, b))
      sentences.push_back(
          fmt::format("The sides of seam '{}' are {:.3g} and {:.3g} m long, so it gathers.",
                      printable(pattern.seams[seam].name), a, b));
  }
  return sentences;
}

MeshShare whole_pattern(const Comm& comm, const SewingPattern& pattern) {
  double area = 0;
  for (const Panel& panel : pattern.panels)
    area += std::abs(signed_area(polygon_of(panel.loops[0])));
  require_capacity(comm, comm.size() * area / std::pow(pattern.edge_length, 2),
                   pattern.panels[0].place);
  MeshShare whole;
  stoppably(comm, "meshing the panels", [&] {
    if (!comm.is_root()) return;
    PatternEditor editor(mesh_pattern(pattern));
    for (const TriangleEdit& edit : pattern.edits) {
      abandon_if_asked();
      editor.apply(edit);
    }
    whole = editor.mesh();
  });
  return whole;
}

}  // namespace weft
