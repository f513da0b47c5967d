#include "framework/contact/contact_batch.hpp"

#include "framework/contact/closest_lanes.hpp"

namespace weft {
namespace {

/// Sets the closest points and the distances of those contacts that are of one kind.
template <PairKind Kind>
void measure_kind(std::span<Contact> contacts, std::span<const Vec3> x) {
  std::array<Contact*, contacts_per_batch + Lanes::width> chosen;
  std::size_t count = 0;
  for (Contact& contact : contacts) {
    chosen[count] = &contact;
    count += contact.pair.kind == Kind ? 1 : 0;
  }
  if (count > 0) std::fill_n(&chosen[count], Lanes::width, chosen[0]);
  for (std::size_t first = 0; first < count; first += Lanes::width) {
    Contact* const* const four = &chosen[first];
    const auto corner = [&](int k) {
      return gather(x, {four[0]->pair.vertices[k], four[1]->pair.vertices[k],
                        four[2]->pair.vertices[k], four[3]->pair.vertices[k]});
    };
    const std::array points{corner(0), corner(1), corner(2), corner(3)};
    const ClosestLanes nearest =
        Kind == PairKind::edge_edge ? edge_edge(points) : point_triangle(points);
    const Lanes distance = sqrt(squared_norm(nearest.separation));
    for (int lane = 0; lane < Lanes::width; ++lane) {
      four[lane]->closest = nearest[lane];
      four[lane]->distance = distance[lane];
    }
  }
}

}  // namespace

[[gnu::flatten]] void measure_contacts(std::span<Contact> contacts, std::span<const Vec3> x) {
  measure_kind<PairKind::point_triangle>(contacts, x);
  measure_kind<PairKind::edge_edge>(contacts, x);
  for (Contact& contact : contacts) {
    const ContactPair& pair = contact.pair;
    if (pair.kind == PairKind::point_triangle || pair.kind == PairKind::edge_edge) continue;
    const PairPoints points = pair.points(x);
    contact.closest = closest(pair.kind, points);
    contact.distance = norm(contact.closest.separation);
    if (pair.kind == PairKind::point_plane &&
        dot(contact.closest.separation, cross(points[2] - points[1], points[3] - points[1])) < 0)
      contact.distance = -contact.distance;
  }
}

}  // namespace weft
