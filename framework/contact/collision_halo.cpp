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
  std::array<SweptBox, clusters + 1> boxes;  // the last is around them all
  for (std::size_t c = 0; c < clusters; ++c) {
    for (const std::int32_t e : mine.members(c)) boxes[c].add(own.boxes[e]);
    boxes.back().add(boxes[c]);
  }
  const std::vector<SweptBox> published = model.comm.all_gather<SweptBox>(boxes);

  Mail<ForeignTriangle> mail;
  std::vector<SweptBox> met;
  for (int rank = 0; rank < model.comm.size(); ++rank) {
    const auto theirs = std::span(published).subspan(rank * boxes.size(), boxes.size());
    if (rank == model.comm.rank() || !overlap(theirs.back(), boxes.back())) continue;
    for (std::size_t c = 0; c < clusters; ++c) {
      met.clear();
      std::ranges::copy_if(theirs.first(clusters), std::back_inserter(met),
                           [&](const SweptBox& box) { return overlap(box, boxes[c]); });
      if (met.empty()) continue;
      for (const std::int32_t e : mine.members(c)) {
        if (std::ranges::any_of(met,
                                [&](const SweptBox& box) { return overlap(box, own.boxes[e]); })) {
          offer(model, own, e, rank, mail);
        }
      }
    }
  }
  return deliver(model.comm, std::move(mail));
}

}  // namespace weft
