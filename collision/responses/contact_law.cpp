#include "collision/responses/contact_law.hpp"

#include "framework/model/schedule.hpp"

namespace weft {
namespace {

// A spring's stiffness, over the membrane's.
constexpr double elastic_share = 0.1;

double elastic_stiffness_of(const Scene& scene, const Object& object) {
  if (object.is_free()) {
    const ObstacleSpec& body = scene.obstacles[object.spec];
    return (Fabric::standard_gravity * body.mass + norm(body.force)) / scene.collision.distance;
  }
  if (object.is_obstacle()) return HUGE_VAL;
  if (object.is_cloth())
    return elastic_share * scene.cloths[object.spec].fabric.membrane_stiffness();
  return object.matter.contact_load / scene.collision.distance;
}

}  // namespace

ContactLaws::ContactLaws(const Surface& surface, double stiffness, Shape shape)
    : surface_(surface), factor_(stiffness), shape_(shape) {
  const Model& model = surface.model();
  // The nominal step, so that a halved step meets the same forces.
  const double step = Schedule(model.scene.time).step();
  inertial_stiffness_ = 1 / (step * step);
  for (const Object& object : model.objects)
    elastic_stiffness_.push_back(elastic_stiffness_of(model.scene, object));
}

double ContactLaws::inertia_of(const ContactPair& pair) const {
  const double a = surface_[pair.vertices[0]].mass, b = surface_[pair.vertices[3]].mass;
  return inertial_stiffness_ * (a > 0 && b > 0 ? std::min(a, b) : a + b);
}

double ContactLaws::spring_of(const ContactPair& pair) const {
  const auto of = [&](const ContactVertex& v) {
    return elastic_stiffness_[v.vertex.object] + inertial_stiffness_ * v.mass;
  };
  const LocalIndex first = pair.vertices[0], last = pair.vertices[3];
  // A pinch presses far harder than cloth's own weight, and narrow gaps would cut every move short.
  const bool may_pinch = surface_.object_of(first).yields() || surface_.object_of(last).yields();
  return (may_pinch ? 10 : 1) * std::min(of(surface_[first]), of(surface_[last]));
}

PairLaw ContactLaws::of(const Contact& contact) const {
  const ContactPair& pair = contact.pair;
  const double reach = contact.range.distance;
  if (shape_ == Shape::spring)
    return {{factor_ * spring_of(pair) * reach, reach}, PairLaw::Kind::spring};
  const LocalIndex first = pair.vertices[0], last = pair.vertices[3];
  if (involves_matter(surface_, pair)) return {{factor_ * spring_of(pair) * reach / 6, reach}};

  const ContactVertex &a = surface_[first], &b = surface_[last];
  // Between two obstacles there is no fabric, so the law goes by the weight of the free one.
  if (a.area + b.area == 0) {
    const bool is_guard = pair.kind == PairKind::edge_edge;
    return {{factor_ * spring_of(pair) * reach, reach},
            is_guard ? PairLaw::Kind::guard : PairLaw::Kind::pressure};
  }
  const bool has_two_fabrics = a.area > 0 && b.area > 0;
  double modulus = a.compression + b.compression;
  if (has_two_fabrics) {
    // In series, half of each thickness is compressed.
    const double s = surface_.thicknesses()[first].fabric, t = surface_.thicknesses()[last].fabric;
    modulus = (s + t) / (s / a.compression + t / b.compression);
  }
  modulus *= factor_;
  // Between two cloths, the vertices of each bear half of the pressure.
  if (pair.kind != PairKind::edge_edge && a.area > 0)
    return {{modulus * (has_two_fabrics ? a.area / 2 : a.area), reach}};
  // A sphere is one point, which meets triangles and never vertices.
  if (surface_.object_of(first).is_sphere()) {
    const double area = surface_[pair.vertices[1]].triangle_area +
                        surface_[pair.vertices[2]].triangle_area + b.triangle_area;
    return {{modulus * area / 3, reach}};
  }
  return {{modulus * (has_two_fabrics ? std::min(a.area, b.area) : a.area + b.area), reach},
          PairLaw::Kind::guard};
}

}  // namespace weft
