#include "framework/contact/collision_halo.hpp"

#include <algorithm>
#include <bit>

#include "framework/geometry/box_tree.hpp"
#include "framework/parallel/exchange.hpp"

namespace weft {
namespace {

// One box a rank is far too loose around draped cloth.
constexpr std::size_t clusters = 64;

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

std::vector<ForeignTriangle> exchange_triangles(const Model& model, const ElementGroup& own,
                                                std::vector<std::int32_t>& order) {
  if (order.size() != own.boxes.size()) {
    std::vector<Vec3> centres(own.boxes.size());
    std::ranges::transform(own.boxes, centres.begin(), &SweptBox::centre);
    order = spatial_order(centres);
  }
  const Clusters mine{order};
  Outline outline;
  for (std::size_t c = 0; c < clusters; ++c) {
    for (const std::int32_t e : mine.members(c)) {
      outline.all[c].add(own.boxes[e]);
      if (own.fresh[e] != 0) outline.fresh[c].add(own.boxes[e]);
    }
    outline.whole.add(outline.all[c]);
  }
  const std::vector<Outline> published = model.comm.all_gather<Outline>({&outline, 1});

  Mail<ForeignTriangle> mail;
  std::vector<SweptBox> for_any, for_fresh;
  for (int rank = 0; rank < model.comm.size(); ++rank) {
    const Outline& theirs = published[rank];
    if (rank == model.comm.rank() || !overlap(theirs.whole, outline.whole)) continue;
    for (std::size_t c = 0; c < clusters; ++c) {
      list_overlaps(theirs.fresh, outline.all[c], for_any);
      list_overlaps(theirs.all, outline.fresh[c], for_fresh);
      if (for_any.empty() && for_fresh.empty()) continue;
      for (const std::int32_t e : mine.members(c)) {
        const auto meets = [&](const SweptBox& box) { return overlap(box, own.boxes[e]); };
        if (std::ranges::any_of(own.fresh[e] != 0 ? for_fresh : for_any, meets))
          offer(model, own, e, rank, mail);
      }
    }
  }
  return deliver(model.comm, std::move(mail));
}

}  // namespace weft
