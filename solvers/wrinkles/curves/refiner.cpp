#include "solvers/wrinkles/curves/refiner.hpp"

#include <algorithm>
#include <numeric>

#include "framework/parallel/long_phase.hpp"

namespace weft {
namespace {

constexpr int deepest = 40;
// A new vertex is named by its list, times this, plus its place in that. Triangle t has the lists
// 4t to 4t + 2 for those of its sides that have no lower triangle, and 4t + 3 for its inside.
constexpr std::int64_t list_size = std::int64_t{1} << 32;

class TriangleRefiner {
 public:
  TriangleRefiner(const Charts& charts, const GuideSurface& surface, const Skeleton& skeleton,
                  DensePart& part, std::span<std::int64_t> counts)
      : charts_(charts), surface_(surface), skeleton_(skeleton), part_(part), counts_(counts) {}

  /// Appends the new vertices of its lists, and its triangles. Those name new vertices as above,
  /// and the guide's vertex v as -1 - v.
  void refine(std::int32_t t) {
    triangle_ = t;
    vertices_.clear();
    edges_.clear();
    for (int k = 0; k < 3; ++k)
      vertices_.push_back({Mat3::identity()[k], -1 - charts_.guide().mesh.triangles[t][k]});
    split({0, 1, 2}, {add_side(0), add_side(1), add_side(2)}, 0);
  }

 private:
  struct Corner {
    Vec3 weights;
    std::int64_t name;
  };
  struct Edge {
    int from, to;
    double length;
    bool needs_split = false;
    /// Its halves are the edges `half` and `half` + 1, and the first begins at `from`.
    int half = -1;
  };

  double length_between(int from, int to) const {
    const Vec3 change = vertices_[to].weights - vertices_[from].weights;
    return length_of(change.y * charts_.side(3 * triangle_) -
                     change.z * charts_.side(3 * triangle_ + 2));
  }

  int add_inner_edge(int from, int to, int depth) {
    const double length = length_between(from, to);
    const Place middle{triangle_, 0.5 * (vertices_[from].weights + vertices_[to].weights)};
    edges_.push_back(
        {from, to, length,
         depth < deepest && skeleton_.needs_split(triangle_, surface_.point(middle), length)});
    return static_cast<int>(edges_.size()) - 1;
  }

  int add_middle(const Edge& edge, std::int64_t list, std::int64_t number) {
    vertices_.push_back({0.5 * (vertices_[edge.from].weights + vertices_[edge.to].weights),
                         list * list_size + number});
    if (list / 4 == triangle_) {
      part_.places.push_back({triangle_, vertices_.back().weights});
      ++counts_[list];
    }
    return static_cast<int>(vertices_.size()) - 1;
  }

  /// Splits a side all the way, as the lower of its triangles sees it.
  int add_side(int k) {
    const std::int32_t mine = 3 * triangle_ + k, twin = charts_.guide().adjacency.twins[mine];
    const bool is_lower = twin < 0 || mine < twin;
    const int edge = static_cast<int>(edges_.size()), next = (k + 1) % 3;
    edges_.push_back({is_lower ? k : next, is_lower ? next : k, length_between(k, next)});
    std::int64_t count = 0;
    split_side(edge, is_lower ? mine : twin, 0, 1, count);
    return edge;
  }

  void split_side(int edge, std::int32_t side, double from, double to, std::int64_t& count) {
    const std::int32_t t = side / 3, twin = charts_.guide().adjacency.twins[side];
    const double share = (from + to) / 2, length = (to - from) * length_of(charts_.side(side));
    Place middle{t, {}};
    middle.weights[side % 3] = 1 - share;
    middle.weights[(side + 1) % 3] = share;
    const Vec3 point = surface_.point(middle);
    if (!skeleton_.needs_split(t, point, length) &&
        (twin < 0 || !skeleton_.needs_split(twin / 3, point, length)))
      return;
    const Edge whole = edges_[edge];
    const int vertex = add_middle(whole, 4 * std::int64_t{t} + side % 3, count++),
              half = static_cast<int>(edges_.size());
    edges_[edge].needs_split = true;
    edges_[edge].half = half;
    edges_.insert(edges_.end(),
                  {{whole.from, vertex, whole.length / 2}, {vertex, whole.to, whole.length / 2}});
    split_side(half, side, from, share, count);
    split_side(half + 1, side, share, to, count);
  }

  /// Edge k is between corner k and the next.
  void split(std::array<int, 3> corners, std::array<int, 3> sides, int depth) {
    const auto longest =
        std::ranges::max_element(
            sides, {}, [&](int e) { return edges_[e].needs_split ? edges_[e].length : -1; }) -
        sides.begin();
    std::ranges::rotate(corners, corners.begin() + longest);
    std::ranges::rotate(sides, sides.begin() + longest);
    const Edge edge = edges_[sides[0]];
    if (!edge.needs_split) {
      if (part_.triangles.size() % 1024 == 0) abandon_if_asked();
      part_.triangles.push_back(
          {vertices_[corners[0]].name, vertices_[corners[1]].name, vertices_[corners[2]].name});
      return;
    }
    if (edge.half < 0) {
      const std::int64_t inside = 4 * std::int64_t{triangle_} + 3;
      const int vertex = add_middle(edge, inside, counts_[inside]),
                half = add_inner_edge(edge.from, vertex, depth);
      add_inner_edge(vertex, edge.to, depth);
      edges_[sides[0]].half = half;
    }
    const int half = edges_[sides[0]].half, middle = edges_[half].to,
              turned = edge.from == corners[0] ? 0 : 1;
    const int cut = add_inner_edge(middle, corners[2], depth);
    split({corners[0], middle, corners[2]}, {half + turned, cut, sides[2]}, depth + 1);
    split({middle, corners[1], corners[2]}, {half + 1 - turned, sides[1], cut}, depth + 1);
  }

  const Charts& charts_;
  const GuideSurface& surface_;
  const Skeleton& skeleton_;
  DensePart& part_;
  std::span<std::int64_t> counts_;
  std::int32_t triangle_ = 0;
  std::vector<Corner> vertices_;
  std::vector<Edge> edges_;
};

}  // namespace

Refiner::Refiner(Comm comm, const Charts& charts)
    : comm_(std::move(comm)), charts_(charts), firsts_(4 * charts.guide().rest.size() + 1) {}

std::pair<std::int32_t, std::int32_t> Refiner::share() const {
  const std::int32_t count = charts_.guide().triangle_count();
  const auto work_before = [&](std::int32_t t) {
    return firsts_[4 * std::size_t{1} * t] - firsts_[0] + t;
  };
  const auto first_of = [&](int rank) {
    std::int32_t t = 0;
    while (work_before(t) * comm_.size() < work_before(count) * rank) ++t;
    return t;
  };
  return {first_of(comm_.rank()), first_of(comm_.rank() + 1)};
}

DensePart Refiner::refine(const GuideSurface& surface, const Skeleton& skeleton) {
  const Guide& guide = charts_.guide();
  DensePart part;
  if (comm_.is_root()) part.places = vertex_places(guide.mesh);
  std::vector<std::int64_t> counts(firsts_.size());
  TriangleRefiner each(charts_, surface, skeleton, part, counts);
  stoppably(comm_, "refining the mesh", [&] {
    for (auto [t, end] = share(); t < end; ++t) each.refine(t);
  });
  comm_.sum_each(counts);
  std::exclusive_scan(counts.begin(), counts.end(), firsts_.begin(), std::ssize(guide.mesh.points));
  for (auto& corners : part.triangles) {
    for (VertexId& v : corners) v = v < 0 ? -1 - v : firsts_[v / list_size] + v % list_size;
  }
  return part;
}

}  // namespace weft
