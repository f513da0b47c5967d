#include "analysis/wrinkle/crossings.hpp"

#include <numeric>
#include <utility>

#include "analysis/wrinkle/point_owners.hpp"
#include "framework/geometry/predicates.hpp"
#include "framework/geometry/triangle_box.hpp"
#include "framework/model/state.hpp"
#include "framework/parallel/blocks.hpp"

namespace weft {
namespace {

using Ids = std::array<VertexId, 3>;

// A point goes back to the coarse mesh in this many stages. Its neighbours stay within one stage of
// it, so that the dent is smooth.
constexpr int stages = 6;

/// A dense point, on the coarse mesh and with its whole wrinkle.
struct Way {
  Vec3 base, tip;
  std::int64_t coarse_triangle;

  Vec3 at(int stage) const {
    return stage == stages ? tip : base + 1.0 * stage / stages * (tip - base);
  }
};

struct Face {
  Ids ids;
  std::array<Vec3, 3> x;

  /// As `weft audit` counts, a side that shares a vertex with the other face does not.
  bool has_side_through(const Face& other) const {
    const Box around = box_around(other.x);
    const auto is_shared = [&](int k) { return std::ranges::count(other.ids, ids[k]) > 0; };
    return std::ranges::any_of(std::array{0, 1, 2}, [&](int k) {
      const int next = (k + 1) % 3;
      return !is_shared(k) && !is_shared(next) &&
             squared_gap({min(x[k], x[next]), max(x[k], x[next])}, around) == 0 &&
             segment_meets_triangle(x[k], x[next], other.x[0], other.x[1], other.x[2]);
    });
  }
  bool crosses(const Face& other) const {
    return has_side_through(other) || other.has_side_through(*this);
  }
};

/// Finds the triangles that cross one another or a body, while a few of them move.
class CrossingSearch {
 public:
  CrossingSearch(Triangles triangles, std::span<const Vec3> x, const MeshSearch& body)
      : triangles_(triangles),
        x_(x),
        body_(body),
        has_moved_(triangles.size()),
        tree_(tree_of(all())) {}

  /// Flags the triangles of every crossing.
  std::vector<std::uint8_t> find() const {
    return search(all(), std::vector<std::uint8_t>(triangles_.size(), 1));
  }

  /// Flags the triangles of each crossing that one of the `fresh` ones has a part in. They are all
  /// that have moved since the last search.
  std::vector<std::uint8_t> find_among(std::span<const std::int32_t> fresh) {
    std::vector<std::uint8_t> is_fresh(triangles_.size());
    for (const std::int32_t t : fresh) {
      is_fresh[t] = 1;
      if (std::exchange(has_moved_[t], 1) == 0) moved_.push_back(t);
    }
    return search(fresh, is_fresh);
  }

 private:
  std::vector<std::int32_t> all() const {
    std::vector<std::int32_t> numbers(triangles_.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
  }

  Face face(std::int32_t t) const { return {triangles_[t], corners_of(triangles_, x_, t)}; }

  BoxTree tree_of(std::span<const std::int32_t> listed) const {
    std::vector<Box> boxes;
    for (const std::int32_t t : listed) boxes.push_back(box_around(face(t).x));
    return BoxTree(boxes);
  }

  std::vector<std::uint8_t> search(std::span<const std::int32_t> fresh,
                                   std::span<const std::uint8_t> is_fresh) const {
    const BoxTree moved_tree = tree_of(moved_);
    const Mesh& body = body_.mesh();
    std::vector<std::uint8_t> found(triangles_.size());
    for (const std::int32_t t : fresh) {
      const Face own = face(t);
      const Box box = box_around(own.x);
      const auto test = [&](std::int32_t other) {
        if ((other < t || is_fresh[other] == 0) && own.crosses(face(other)))
          found[t] = found[other] = 1;
      };
      tree_.near(box, 0, [&](std::int32_t other) {
        if (has_moved_[other] == 0) test(other);
      });
      moved_tree.near(box, 0, [&](std::int32_t k) { test(moved_[k]); });
      body_.tree().near(box, 0, [&](std::int32_t other) {
        if (own.crosses({{-1, -1, -1}, corners_of(body.triangles, body.points, other)}))
          found[t] = 1;
      });
    }
    return found;
  }

  Triangles triangles_;
  std::span<const Vec3> x_;
  const MeshSearch& body_;
  std::vector<std::uint8_t> has_moved_;
  std::vector<std::int32_t> moved_;
  BoxTree tree_;
};

/// Collective. Deals the dense triangles out so that any two that could cross are on some rank
/// together. Each rank looks after a compact set of coarse triangles, and gets every dense one that
/// comes near their wrinkles. Those of coarse triangles that cross something are left out.
std::vector<Ids> deal_out(const Comm& comm, const Guide& guide, const GuideFrame& frame,
                          const DensePart& part, const auto& ways_of) {
  std::vector<Ids> local = part.triangles;
  const std::vector<Way> ways = ways_of(renumber_corners(local));
  const std::vector<std::uint8_t> is_tangled =
      CrossingSearch(guide.mesh.triangles, frame.x, frame.body).find();
  const auto sweep_of = [&](const Ids& corners) {
    Box box;
    for (const VertexId v : corners)
      box.add(Box{min(ways[v].base, ways[v].tip), max(ways[v].base, ways[v].tip)});
    return box;
  };

  std::vector<Box> cells(is_tangled.size());
  std::vector<Vec3> centres(cells.size());
  for (std::int64_t t = 0; t < std::ssize(cells); ++t)
    cells[t].add(centres[t] = blend(guide.mesh.triangles, frame.x, centre_of(t)));
  for (const Ids& corners : local) cells[ways[corners[0]].coarse_triangle].add(sweep_of(corners));
  std::vector<double> bounds;
  for (const auto& [low, high] : cells)
    bounds.insert(bounds.end(), {-low.x, -low.y, -low.z, high.x, high.y, high.z});
  comm.max_each(bounds);
  cells.clear();
  for (const std::int32_t t : spatial_order(centres))
    cells.push_back({-as_vectors(bounds)[2 * t], as_vectors(bounds)[2 * t + 1]});

  const BoxTree tree(cells);
  const Blocks homes(comm, std::ssize(cells));
  Mail<Ids> mail;
  for (std::size_t t = 0; t < local.size(); ++t) {
    if (std::ranges::any_of(local[t],
                            [&](VertexId v) { return is_tangled[ways[v].coarse_triangle] != 0; }))
      continue;
    tree.near(sweep_of(local[t]), 0, [&](std::int32_t cell) {
      std::vector<Ids>& letter = mail[homes.home(cell)];
      if (letter.empty() || letter.back() != part.triangles[t]) letter.push_back(part.triangles[t]);
    });
  }
  return deliver(comm, std::move(mail));
}

}  // namespace

void undo_crossings(const Comm& comm, const Guide& guide, const GuideFrame& frame,
                    DensePart& part) {
  const PointOwners owners(comm, part);
  const auto way_at = [&](std::size_t v) {
    return Way{blend(guide.mesh.triangles, frame.x, part.places[v]), part.points[v],
               part.places[v].triangle};
  };
  const auto ways_of = [&](const std::vector<VertexId>& points) {
    return owners.fetch(points, way_at);
  };
  std::vector<Ids> triangles = deal_out(comm, guide, frame, part, ways_of);
  const std::vector<VertexId> points = renumber_corners(triangles);
  const std::vector<Way> ways = ways_of(points);
  std::vector<Vec3> x(ways.size());
  std::ranges::transform(ways, x.begin(), &Way::tip);

  std::vector<int> own_stages(part.points.size(), stages), seen(points.size(), stages);
  CrossingSearch search(triangles, x, frame.body);
  for (std::vector<std::uint8_t> is_crossed = search.find();;) {
    Mail<std::array<VertexId, 2>> wishes;
    for (std::size_t t = 0; t < triangles.size(); ++t) {
      const auto [a, b, c] = triangles[t];
      const int highest = std::min({seen[a], seen[b], seen[c]}) + 1;
      for (const VertexId v : triangles[t]) {
        if (const int stage = std::clamp(seen[v] - is_crossed[t], 0, highest); stage < seen[v])
          wishes[owners.rank_of(points[v])].push_back({points[v], stage});
      }
    }
    if (!comm.any(!wishes.empty())) break;
    for (const auto& [point, stage] : deliver(comm, std::move(wishes))) {
      int& own = own_stages[owners.index_of(point)];
      own = std::min(own, static_cast<int>(stage));
    }

    const std::vector<int> before =
        std::exchange(seen, owners.fetch(points, [&](std::size_t v) { return own_stages[v]; }));
    std::vector<std::int32_t> fresh;
    for (std::int32_t t = 0; t < std::ssize(triangles); ++t) {
      if (std::ranges::all_of(triangles[t], [&](VertexId v) { return seen[v] == before[v]; }))
        continue;
      fresh.push_back(t);
      for (const VertexId v : triangles[t]) x[v] = ways[v].at(seen[v]);
    }
    is_crossed = search.find_among(fresh);
  }
  for (std::size_t v = 0; v < part.points.size(); ++v) part.points[v] = way_at(v).at(own_stages[v]);
}

}  // namespace weft
