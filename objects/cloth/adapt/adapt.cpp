#include "objects/cloth/adapt/adapt.hpp"

#include <algorithm>
#include <numbers>

#include "framework/model/rest_hinge.hpp"
#include "framework/model/schedule.hpp"
#include "objects/cloth/adapt/coarsening.hpp"
#include "objects/cloth/adapt/numbering.hpp"
#include "objects/cloth/adapt/sizing.hpp"

namespace weft {
namespace {

// If nothing is to be split, fewer removals than this share of the vertices do not pay for a
// change.
constexpr double least_removed_share = 0.02;

/// Returns the time since the mesh was last looked at, if it is to be looked at now.
std::optional<double> time_since_last(const Model& model, State& state) {
  if (model.scene.time.settle > 0 || !model.stitching.stitches.empty()) return std::nullopt;
  double every = HUGE_VAL;
  for (const ClothSpec& cloth : model.scene.cloths) {
    if (cloth.adapt) every = std::min(every, cloth.adapt->every);
  }
  const double step = Schedule(model.scene.time).step();
  every = step * std::max(1.0, std::round(every / step));
  double& due = state.field(model, "adapt.due", State::Domain::run, 1)[0];
  if (state.time < due - step / 2) return std::nullopt;
  due = state.time + every;
  return every;
}

/// Whether the parts of a triangle could start within the collision offset of the triangle across
/// one of its sides, with which it shares an edge and so has no contact.
bool is_folded_shut(const Model& model, const Triangle& triangle, std::span<const Vec3> x) {
  const AdaptSpec* const spec = adapt_of(model, triangle.vertices[0]);
  for (int k = 0; k < 3 && spec != nullptr && model.scene.collision.offset > 0; ++k) {
    const std::optional<RestHinge> hinge = rest_hinge(model, triangle, k);
    if (!hinge) continue;
    const auto [a, b, c, d] = hinge->vertices;
    const double angle = std::abs(hinge_angle(x[a], x[b], x[c], x[d]));
    if (angle > std::numbers::pi / 2 &&
        std::sin(angle) * spec->min_edge / 2 < model.scene.collision.offset)
      return true;
  }
  return false;
}

/// The piece that two halves make.
Piece joined(Piece first, const Piece& second) {
  const auto join = [](auto& corners, const auto& others) {
    corners = {corners[1], corners[2], others[1]};
  };
  join(first.record.vertices, second.record.vertices);
  join(first.record.rest, second.record.rest);
  join(first.record.uv, second.record.uv);
  join(first.record.groups, second.record.groups);
  join(first.base, second.base);
  first.lineage = first.lineage.parent();
  first.is_base_joined = true;
  first.is_frozen |= second.is_frozen;
  return first;
}

/// Returns this rank's triangles of cloth without the removed vertices. Both halves of a triangle
/// have the same first corner, and so are on one rank.
std::vector<Piece> pieces_of(const Model& model, State& state,
                             std::span<const std::uint8_t> removed) {
  const std::span<const double> lineages =
      state.field(model, Lineage::field, State::Domain::triangle, 1);
  // Triangles that meet at a lasting stitch are exempt from contact, and may cross. Their parts
  // would not be, so they stay whole.
  const std::vector<VertexId> stitched = members_of(model.stitching.lasting);
  std::vector<Piece> pieces;
  for (std::size_t t = 0; t < model.mesh.triangles.size(); ++t) {
    const Triangle& triangle = model.mesh.triangles[t];
    if (triangle.id >= model.cloth_triangle_count || !model.mesh.counts(triangle)) continue;
    Piece piece{{triangle.id, {}, triangle.rest, triangle.uv, triangle.panel, triangle.groups},
                {static_cast<std::int64_t>(lineages[t])},
                triangle.vertices};
    piece.is_frozen = is_folded_shut(model, triangle, state.x);
    for (int k = 0; k < 3; ++k) {
      piece.record.vertices[k] = model.mesh.vertices[triangle.vertices[k]].id;
      piece.is_frozen |= std::ranges::binary_search(stitched, piece.record.vertices[k]);
    }
    if (removed[triangle.vertices[0]] != 0 && !piece.lineage.is_first_half()) {
      pieces.back() = joined(pieces.back(), piece);
    } else {
      pieces.push_back(piece);
    }
  }
  return pieces;
}

}  // namespace

std::optional<Remeshing> adapt_cloth(const Model& model, NearPairs& pairs, State& state) {
  const std::optional<double> elapsed = time_since_last(model, state);
  if (!elapsed) return std::nullopt;
  const std::vector<double> fineness = wanted_fineness(model, pairs, state, *elapsed);
  const std::vector<std::uint8_t> removed = vertices_to_remove(model, pairs, state, fineness);
  std::vector<Piece> pieces = pieces_of(model, state, removed);
  const VertexId count = bisect(model, fineness, model.cloth_vertex_count, pieces);
  const std::int64_t removals = model.comm.sum<std::int64_t>(
      std::count(removed.begin(), removed.begin() + model.owned_count(), 1));
  if (count == model.cloth_vertex_count &&
      static_cast<double>(removals) < least_removed_share * static_cast<double>(count))
    return std::nullopt;
  hand_over_momentum(model, removed, state);
  return number_pieces(model, pieces, removed, count);
}

}  // namespace weft
