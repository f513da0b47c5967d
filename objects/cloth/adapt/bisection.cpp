#include "objects/cloth/adapt/bisection.hpp"

#include <algorithm>

#include "framework/geometry/place.hpp"
#include "framework/model/capacity.hpp"
#include "framework/parallel/blocks.hpp"
#include "framework/parallel/exchange.hpp"
#include "objects/cloth/adapt/sizing.hpp"

namespace weft {
namespace {

// Lengths that differ by less than this share count as equal.
constexpr double length_slop = 1e-6;

using Edge = std::array<VertexId, 2>;

/// The side from corner k to the next.
Edge edge_of(const Piece& piece, int k) {
  const VertexId a = piece.record.vertices[k], b = piece.record.vertices[(k + 1) % 3];
  return {std::min(a, b), std::max(a, b)};
}

double length_of(const Piece& piece, int k) {
  return norm(piece.record.rest[(k + 1) % 3] - piece.record.rest[k]);
}

/// The side across which a piece is split. Equal lengths go by the ids of their ends.
int splitting_side(const Piece& piece) {
  if (!piece.lineage.is_coarsest()) return 1;
  const double longest = std::max({length_of(piece, 0), length_of(piece, 1), length_of(piece, 2)});
  return std::ranges::max(std::array{0, 1, 2}, {}, [&](int k) {
    return std::pair{length_of(piece, k) > (1 - length_slop) * longest, edge_of(piece, k)};
  });
}

bool is_too_coarse(const Model& model, std::span<const double> fineness, const Piece& piece) {
  const AdaptSpec* const spec = adapt_of(model, piece.base[0]);
  if (spec == nullptr || !piece.lineage.can_split() ||
      length_of(piece, splitting_side(piece)) < 2 * (1 - length_slop) * spec->min_edge)
    return false;
  const Vec3 at_base{fineness[piece.base[0]], fineness[piece.base[1]], fineness[piece.base[2]]},
      at_corners = Mat3{piece.weights} * at_base;
  const double spacing = spacing_for(norm(area_vector(piece.record.rest)));
  return spacing * (at_corners.x + at_corners.y + at_corners.z) / 3 > 1 + length_slop ||
         std::max({length_of(piece, 0), length_of(piece, 1), length_of(piece, 2)}) > spec->max_edge;
}

/// The edges of this rank's pieces. An edge that several ranks have is looked after by the home of
/// its lower end. Every function but the accessors is collective.
class Edges {
 public:
  using Flags = std::vector<std::uint8_t>;

  Edges(const Comm& comm, VertexId vertex_count, std::span<const Piece> pieces)
      : comm_(comm), homes_(comm, vertex_count), numbers_(pieces.size()) {
    std::vector<std::pair<Edge, std::size_t>> sides;
    sides.reserve(3 * pieces.size());
    for (std::size_t p = 0; p < pieces.size(); ++p) {
      const int first = splitting_side(pieces[p]);
      for (int k = 0; k < 3; ++k)
        sides.emplace_back(edge_of(pieces[p], (first + k) % 3), 3 * p + k);
    }
    std::ranges::sort(sides);
    for (const auto& [edge, side] : sides) {
      if (edges_.empty() || edges_.back() != edge) edges_.push_back(edge);
      numbers_[side / 3][side % 3] = edges_.size() - 1;
    }
  }

  std::size_t size() const { return edges_.size(); }
  /// Returns the numbers of a piece's edges, beginning with the one that it is split across.
  const std::array<std::size_t, 3>& of(std::size_t piece) const { return numbers_[piece]; }

  /// Raises flags by `rule(edges of a piece)`, which says whether it raised any, until the ranks
  /// agree and no more rise.
  template <class Rule>
  void spread(Flags& flags, Rule&& rule) const {
    for (bool has_heard = true; has_heard; has_heard = comm_.any(has_heard)) {
      for (bool has_risen = true; has_risen;) {
        has_risen = false;
        for (const auto& edges : numbers_) has_risen |= rule(edges);
      }
      if (comm_.size() == 1) return;
      const std::vector<VertexId> places = number(flags);
      has_heard = false;
      for (std::size_t e = 0; e < flags.size(); ++e)
        has_heard |= places[e] >= 0 && std::exchange(flags[e], 1) == 0;
    }
  }

  /// Returns each edge's place in order among those that any rank has flagged, or -1.
  std::vector<VertexId> number(const Flags& flags) const {
    Mail<Edge> mail;
    for (std::size_t e = 0; e < flags.size(); ++e) {
      if (flags[e] != 0) mail[homes_.home(edges_[e][0])].push_back(edges_[e]);
    }
    std::vector<Edge> held = deliver(comm_, std::move(mail));
    std::ranges::sort(held);
    held.erase(std::ranges::unique(held).begin(), held.end());
    const VertexId before = comm_.sum_before(std::ssize(held));
    return ask(
        comm_, edges_, [&](const Edge& edge) { return homes_.home(edge[0]); },
        [&](const Edge& edge) -> VertexId {
          const auto found = std::ranges::lower_bound(held, edge);
          return found != held.end() && *found == edge ? before + (found - held.begin()) : -1;
        });
  }

 private:
  Comm comm_;
  Blocks homes_;
  std::vector<Edge> edges_;
  std::vector<std::array<std::size_t, 3>> numbers_;
};

/// Flags the edges to split in one round. A piece can have another side split only after its own.
Edges::Flags edges_to_split(const Model& model, std::span<const double> fineness,
                            std::span<const Piece> pieces, const Edges& edges) {
  Edges::Flags barred(edges.size()), chosen(edges.size());
  for (std::size_t p = 0; p < pieces.size(); ++p) {
    if (pieces[p].is_frozen) barred[edges.of(p)[0]] = 1;
  }
  if (model.comm.any(std::ranges::count(barred, 1) > 0)) {
    edges.spread(barred, [&](const auto& sides) {
      const bool rises = barred[sides[0]] != 0 && (barred[sides[1]] & barred[sides[2]]) == 0;
      if (rises) barred[sides[1]] = barred[sides[2]] = 1;
      return rises;
    });
  }
  for (std::size_t p = 0; p < pieces.size(); ++p) {
    if (barred[edges.of(p)[0]] == 0 && is_too_coarse(model, fineness, pieces[p]))
      chosen[edges.of(p)[0]] = 1;
  }
  edges.spread(chosen, [&](const auto& sides) {
    return (chosen[sides[1]] | chosen[sides[2]]) != 0 && std::exchange(chosen[sides[0]], 1) == 0;
  });
  return chosen;
}

/// Returns the two halves of a piece, whose side has got the vertex `middle`.
std::array<Piece, 2> halves_of(const Piece& whole, VertexId middle, std::uint32_t inherited) {
  const int a = splitting_side(whole), b = (a + 1) % 3, peak = (a + 2) % 3;
  std::array halves{whole, whole};
  const auto deal = [&](auto corners_of, const auto& at_middle) {
    const auto& old = corners_of(whole);
    corners_of(halves[0]) = {at_middle, old[peak], old[a]};
    corners_of(halves[1]) = {at_middle, old[b], old[peak]};
  };
  const TriangleRecord& t = whole.record;
  deal([](auto& piece) -> auto& { return piece.record.vertices; }, middle);
  deal([](auto& piece) -> auto& { return piece.record.rest; }, 0.5 * (t.rest[a] + t.rest[b]));
  deal([](auto& piece) -> auto& { return piece.record.uv; },
       Vec2{(t.uv[a].x + t.uv[b].x) / 2, (t.uv[a].y + t.uv[b].y) / 2});
  deal([](auto& piece) -> auto& { return piece.record.groups; },
       t.groups[a] & t.groups[b] & inherited);
  deal([](auto& piece) -> auto& { return piece.weights; },
       0.5 * (whole.weights[a] + whole.weights[b]));
  for (const int which : {0, 1}) halves[which].lineage = whole.lineage.half(which);
  return halves;
}

/// `middles` has the new vertex of each side, as `Edges::of` orders them, or -1.
void add_parts(const Model& model, const Piece& whole, const std::array<VertexId, 3>& middles,
               std::vector<Piece>& parts) {
  if (middles[0] < 0) return parts.push_back(whole);
  const std::array<Piece, 2> halves =
      halves_of(whole, middles[0], adapt_of(model, whole.base[0])->inherited);
  add_parts(model, halves[0], {middles[2], -1, -1}, parts);
  add_parts(model, halves[1], {middles[1], -1, -1}, parts);
}

}  // namespace

VertexId bisect(const Model& model, std::span<const double> fineness, VertexId vertex_count,
                std::vector<Piece>& pieces) {
  const auto wants_split = [&](const Piece& piece) {
    return is_too_coarse(model, fineness, piece);
  };
  while (model.comm.any(std::ranges::any_of(pieces, wants_split))) {
    const Edges edges(model.comm, vertex_count, pieces);
    std::vector<VertexId> middles = edges.number(edges_to_split(model, fineness, pieces, edges));
    const VertexId added = model.comm.max(middles.empty() ? -1 : std::ranges::max(middles)) + 1;
    if (added == 0) break;
    require_capacity(model.comm, static_cast<double>(vertex_count + added),
                     model.scene.file + ": cloth.adapt");
    for (VertexId& middle : middles) middle += middle < 0 ? 0 : vertex_count;
    vertex_count += added;

    std::vector<Piece> parts;
    for (std::size_t p = 0; p < pieces.size(); ++p) {
      const auto [own, next, last] = edges.of(p);
      add_parts(model, pieces[p], {middles[own], middles[next], middles[last]}, parts);
    }
    pieces = std::move(parts);
  }
  return vertex_count;
}

}  // namespace weft
