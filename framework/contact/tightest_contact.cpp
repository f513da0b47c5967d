#include "framework/contact/tightest_contact.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "framework/contact/pair_history.hpp"
#include "framework/core/text.hpp"

namespace weft {

TightestContact::TightestContact(const Surface& surface, std::span<const Contact> contacts)
    : surface_(surface) {
  for (const Contact& contact : contacts) consider(contact);
}

void TightestContact::consider(const Contact& contact) {
  if (!own_ || contact.gap() < own_->gap() ||
      (contact.gap() == own_->gap() && PairOrder{surface_}(contact.pair, own_->pair)))
    own_ = contact;
}

std::optional<Contact> TightestContact::of_all() const {
  const Comm& comm = surface_.model().comm;
  const double gap = own_ ? own_->gap() : HUGE_VAL;
  const bool is_least = gap == comm.min(gap) && own_;
  return comm.min(is_least ? comm.rank() : comm.size()) == comm.rank() ? own_ : std::nullopt;
}

std::string TightestContact::description() const {
  const Comm& comm = surface_.model().comm;
  const std::optional<Contact> contact = of_all();
  return comm.broadcast(contact ? fmt::format("between {}, with {:.2g} m left",
                                              describe(surface_, contact->pair), contact->gap())
                                : "",
                        comm.max(contact ? comm.rank() : 0));
}

std::string describe(const Surface& surface, const ContactPair& pair) {
  const auto side = [&](std::span<const LocalIndex> vertices) {
    const Object& object = surface.object_of(vertices[0]);
    std::string name = "'" + printable(object.name) + "'";
    if (object.shape == Object::Shape::capsule || object.shape == Object::Shape::plane) return name;
    std::vector<VertexId> numbers;
    bool pinned = false;
    for (const LocalIndex v : vertices) {
      numbers.push_back(surface[v].vertex.id - object.first_vertex);
      pinned |= !object.is_obstacle() && surface[v].vertex.motion >= 0;
    }
    return fmt::format("{} {} of {}{}", numbers.size() == 1 ? "vertex" : "vertices",
                       fmt::join(numbers, ", "), name, pinned ? " (pinned)" : "");
  };
  const std::span all(pair.vertices);
  const std::size_t first_count = pair.kind == PairKind::edge_edge ? 2 : 1;
  return side(all.first(first_count)) + " and " + side(all.subspan(first_count));
}

}  // namespace weft
