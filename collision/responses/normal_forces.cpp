#include "collision/responses/normal_forces.hpp"

#include "collision/responses/pair_geometry.hpp"

namespace weft {

void NormalForces::expect(std::span<const Vec3> move) {
  if (!std::exchange(is_linearized_, false) || linearized_revision_ != pairs_.revision()) return;
  const auto timer = profile_.time(Phase::contact);
  loads_.clear_active(lines_.size());
  for (const auto& [number, force, stiffness] : lines_) {
    const Contact& contact = linearized_[number];
    const Vec3 parting = weighted_sum(contact.pair.vertices, contact.closest.weights, move);
    const double opening = dot(contact.closest.separation, parting) / contact.distance;
    loads_.add({contact.pair, std::max(0.0, force - stiffness * opening)});
  }
  has_predicted_ = true;
  touched_ = 0;
}

void NormalForces::start_from(std::span<const Vec3> x,
                              const std::vector<PairRecord<double>>& loads) {
  loads_.clear_active(loads.size());
  auto recalled = lookup_by_key(loads);
  for (const Contact& contact : nearby(x)) {
    if (const auto* const record = recalled.find(permanent_key(pairs_.surface(), contact.pair)))
      loads_.add({contact.pair, record->memory});
  }
  is_linearized_ = has_predicted_ = false;
  touched_ = 0;
}

void NormalForces::take_forces_for_loads(std::span<const Vec3> x) {
  if (has_predicted_) return;
  touches(x);
  const std::vector<Contact>& contacts = nearby(x);
  loads_.clear_active(touches_.size());
  for (Touch& touch : touches_) {
    touch.load = touch.force;
    loads_.add({contacts[touch.contact].pair, touch.force});
  }
}

void NormalForces::add_obstacle_forces(std::span<const Vec3> x, ObstacleForces& sums) {
  touches(x);
  const std::vector<Contact>& contacts = nearby(x);
  for (const Touch& touch : touches_) {
    const Contact& contact = contacts[touch.contact];
    sums.add(pairs_.surface(), contact.pair.vertices, contact.closest.weights,
             touch.share * touch.load * direction_of(touch, contact));
  }
}

void NormalForces::add_loads(std::span<const Vec3> x, std::span<Vec3> forces,
                             std::span<double> sizes) {
  touches(x);
  const std::vector<Contact>& contacts = nearby(x);
  for (const Touch& touch : touches_) {
    const Contact& contact = contacts[touch.contact];
    const double load = touch.share * touch.load;
    if (load == 0) continue;
    add_weighted(contact.pair.vertices, contact.closest.weights,
                 load * direction_of(touch, contact), forces);
    add_sizes(contact, load, sizes);
  }
}

}  // namespace weft
