#include "framework/contact/collision_halo.hpp"

#include <algorithm>
#include <bit>

#include "framework/geometry/box_tree.hpp"
#include "framework/parallel/exchange.hpp"
#include "framework/parallel/neighbours.hpp"

namespace weft {
namespace {

// One box a rank is far too loose around draped cloth.
constexpr std::size_t clusters = 64;
// How far a rank's cloth may move, over its size, before its neighbours are sought again.
constexpr double margin_share = 0.1;

struct Clusters {
  std::span<const std::int32_t> order;
  std::size_t length = std::bit_ceil((order.size() + clusters - 1) / clusters);

  std::span<const std::int32_t> members(std::size_t cluster) const {
    const std::size_t first = std::min(order.size(), cluster * length);
    return order.subspan(first, std::min(length, order.size() - first));
  }
};

/// What a rank publishes: a box around each cluster, around its fresh elements, and around them
/// all.
struct Outline {
  std::array<SweptBox, clusters> all, fresh;
  SweptBox whole;
};

Outline outline_of(const ElementGroup& own, const Clusters& mine) {
  Outline outline;
  for (std::size_t c = 0; c < clusters; ++c) {
    for (const std::int32_t e : mine.members(c)) {
      outline.all[c].add(own.boxes[e]);
      if (own.fresh[e] != 0) outline.fresh[c].add(own.boxes[e]);
    }
    outline.whole.add(outline.all[c]);
  }
  return outline;
}

void list_overlaps(std::span<const SweptBox> boxes, const SweptBox& with,
                   std::vector<SweptBox>& list) {
  list.clear();
  std::ranges::copy_if(boxes, std::back_inserter(list),
                       [&](const SweptBox& box) { return overlap(box, with); });
}

/// Nothing if the rank has the triangle already, or if another rank is the one to send it.
void offer(const Model& model, const ElementGroup& own, std::int32_t e, int rank,
           Mail<ForeignTriangle>& mail) {
  const Element& element = own.elements[e];
  if (!model.mesh.owns(element.vertices[0])) return;
  ForeignTriangle triangle{own.ids[e], {}, {}, element.points, element.edges};
  for (int k = 0; k < 3; ++k) {
    triangle.vertices[k] = model.mesh.vertices[element.vertices[k]].id;
    triangle.addresses[k] = model.mesh.addresses[element.vertices[k]];
    if (triangle.addresses[k].rank == rank) return;
  }
  mail[rank].push_back(triangle);
}

}  // namespace

std::vector<ForeignTriangle> CollisionHalo::exchange(const ElementGroup& own) {
  if (order_.size() != own.boxes.size()) {
    std::vector<Vec3> centres(own.boxes.size());
    std::ranges::transform(own.boxes, centres.begin(), &SweptBox::centre);
    order_ = spatial_order(centres);
  }
  const Clusters mine{order_};
  std::vector<Outline> outlines{outline_of(own, mine)};
  find_neighbours(outlines.front().whole.hull());
  outlines.resize(1 + neighbours_.size());
  outline_halo_.update(outlines);

  const Outline& outline = outlines.front();
  Mail<ForeignTriangle> mail;
  std::vector<SweptBox> for_any, for_fresh;
  for (std::size_t k = 0; k < neighbours_.size(); ++k) {
    const Outline& theirs = outlines[1 + k];
    if (!overlap(theirs.whole, outline.whole)) continue;
    for (std::size_t c = 0; c < clusters; ++c) {
      list_overlaps(theirs.fresh, outline.all[c], for_any);
      list_overlaps(theirs.all, outline.fresh[c], for_fresh);
      if (for_any.empty() && for_fresh.empty()) continue;
      for (const std::int32_t e : mine.members(c)) {
        const auto meets = [&](const SweptBox& box) { return overlap(box, own.boxes[e]); };
        if (std::ranges::any_of(own.fresh[e] != 0 ? for_fresh : for_any, meets))
          offer(model_, own, e, neighbours_[k], mail);
      }
    }
  }
  std::vector<ForeignTriangle> arrived;
  for (const auto& [rank, triangles] : exchange_with(model_.comm, neighbours_, mail))
    arrived.insert(arrived.end(), triangles.begin(), triangles.end());
  return arrived;
}

void CollisionHalo::find_neighbours(const Box& extent) {
  const bool is_empty = extent.low.x > extent.high.x;
  const double margin = margin_share * norm(extent.size());
  // A reach that one long move has made large would keep too many neighbours.
  const bool fits = is_empty || (reach_.contains(extent.low) && reach_.contains(extent.high) &&
                                 norm(reach_.size()) < 3 * norm(extent.size()));
  if (!model_.comm.any(!fits)) return;
  const Vec3 room{margin, margin, margin};
  reach_ = is_empty ? Box{} : Box{extent.low - room, extent.high + room};
  neighbours_ = overlapping_ranks(model_.comm, reach_);
  std::vector<Ghost> ghosts(neighbours_.size());
  for (LocalIndex k = 0; k < std::ssize(ghosts); ++k) ghosts[k] = {1 + k, {neighbours_[k], 0}};
  outline_halo_ = Halo(model_.comm, ghosts, neighbours_);
}

}  // namespace weft
