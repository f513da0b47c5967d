#include "framework/contact/surface.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "framework/model/selected.hpp"

namespace weft {
namespace {

/// More padding lasts longer, but holds more pairs. In a stack their number grows with the layers
/// that it spans, so it follows the range of contact. A scene of many sheets gets half as much,
/// which saves a deep stack an eighth of its memory.
double usual_padding(const Model& model) {
  constexpr int few_sheets = 8;
  const double range = model.scene.collision.range();
  return std::ranges::count_if(model.objects, &Object::is_cloth) <= few_sheets ? range : range / 2;
}

double padding_at(double spacing, double usual) {
  return std::clamp(usual, 0.015 * spacing, 0.1 * spacing);
}

template <class Index>
std::uint8_t corner_count(const std::array<Index, 3>& vertices) {
  return vertices[1] != vertices[2] ? 3 : (vertices[0] != vertices[1] ? 2 : 1);
}

/// The lowest-numbered triangle carries a point or an edge. The mesh halo has all that could.
ElementGroup own_elements(const Model& model) {
  const LocalMesh& mesh = model.mesh;
  ElementGroup group;
  std::vector<bool> met(mesh.vertices.size(), false);
  for (const Triangle& triangle : mesh.triangles) {
    Element element{triangle.vertices, 3, 0, triangle.leading_sides};
    for (int k = 0; k < 3; ++k) {
      if (!met[triangle.vertices[k]]) element.points |= 1U << k;

      met[triangle.vertices[k]] = true;
    }

    if (!mesh.touches(triangle.vertices)) continue;
    group.elements.push_back(element);
    group.ids.push_back(triangle.id);
  }
  for (const Segment& segment : mesh.segments) {
    const auto [a, b] = segment.vertices;
    const auto points = static_cast<std::uint8_t>((met[a] ? 0 : 1) | (met[b] ? 0 : 2));
    met[a] = met[b] = true;
    if (!mesh.touches(segment.vertices)) continue;
    group.elements.push_back({{a, b, b}, 2, points, 1});
    group.ids.push_back(segment.id);
  }
  for (LocalIndex v = 0; v < mesh.owned_vertex_count; ++v) {
    const Object& object = model.object_of(v);
    if (object.shape != Object::Shape::points &&
        !(object.is_sphere() && mesh.vertices[v].id == object.first_vertex))
      continue;
    group.elements.push_back({{v, v, v}, 1, 1, 0});
    group.ids.push_back(object.first_element + mesh.vertices[v].id - object.first_vertex);
  }
  if (model.has_yielding()) {
    for (const Element& element : group.elements)
      group.passive.push_back(model.object_of(element.vertices[0]).yields() ? 1 : 0);
  }
  return group;
}

ElementGroup fringe_elements(const LocalMesh& mesh) {
  ElementGroup group;
  for (const Triangle& triangle : mesh.triangles) {
    if (mesh.touches(triangle.vertices)) continue;
    group.elements.push_back({triangle.vertices});
    group.ids.push_back(triangle.id);
  }
  return group;
}

ElementGroup obstacle_elements(const Model& model) {
  ElementGroup group;
  std::vector<bool> met(model.mesh.vertices.size(), false);
  std::set<std::pair<LocalIndex, LocalIndex>> edges;
  for (const auto& corners : model.obstacle_triangles) {
    Element element{corners};
    if (model.object_of(corners[0]).radius > 0) element.corners = corner_count(corners);
    for (int k = 0; k < 3; ++k) {
      const LocalIndex a = corners[k], b = corners[(k + 1) % 3];
      if (!met[a]) element.points |= 1U << k;
      if (a != b && edges.insert(std::minmax(a, b)).second) element.edges |= 1U << k;
      met[a] = true;
    }
    group.ids.push_back(model.mesh_element_count + std::ssize(group.elements));
    group.elements.push_back(element);
  }
  for (const Object& object : model.objects) {
    if (object.shape != Object::Shape::capsule || object.is_free()) continue;
    const LocalIndex a = model.first_local(object);
    group.elements.push_back(object.vertex_count == 1 ? Element{{a, a, a}, 1, 0b1, 0}
                                                      : Element{{a, a + 1, a + 1}, 2, 0b11, 0b1});
    group.ids.push_back(object.first_element);
  }
  return group;
}

void mark_fresh(ElementGroup& group, std::span<const std::uint8_t> fresh) {
  group.fresh.resize(group.elements.size());
  std::ranges::transform(group.elements, group.fresh.begin(), [fresh](const Element& e) {
    return fresh[e.vertices[0]] | fresh[e.vertices[1]] | fresh[e.vertices[2]];
  });
}

}  // namespace

Surface::Surface(const Model& model)
    : model_(model),
      sewn_places_(model),
      groups_{own_elements(model), obstacle_elements(model), {}},
      collision_halo_(model),
      guest_halo_(model.comm),
      whole_halo_(model.mesh.halo) {
  groups_.shape.fringe = fringe_elements(model.mesh);
  const Joins joins(model.stitching.stitches);
  const double usual = usual_padding(model);
  double widest = 0;
  vertices_.reserve(model.mesh.vertices.size());
  thicknesses_.reserve(model.mesh.vertices.size());
  rest_.reserve(model.first_obstacle_vertex());
  for (LocalIndex v = 0; v < model.first_obstacle_vertex(); ++v) {
    vertices_.push_back({model.mesh.vertices[v], model.mesh.addresses[v], model.mass[v],
                         joins.group(model.mesh.vertices[v].id)});
    const double padding = padding_at(model.spacing(v), usual);
    // An edge's unknown can stray as it likes.
    thicknesses_.push_back(
        {model.object_of(v).radius, model.mesh.vertices[v].is_extra() ? 1e9 : padding});
    widest = std::max(widest, padding);
    rest_.push_back(model.mesh.vertices[v].rest);
  }
  describe_regions();
  describe_fabrics();
  // A moving obstacle needs room too, or each iteration would call for a new sweep.
  widest_padding_ = model.comm.max(widest);
  for (LocalIndex v = 0; v < model.first_obstacle_vertex(); ++v) {
    const Object& object = model.object_of(v);
    if (object.is_obstacle())
      thicknesses_[v].padding =
          object.is_mass_point(model.mesh.vertices[v].id) ? 1e9 : widest_padding_;
    // A free body mostly rests on several contacts.
    if (object.is_free()) vertices_[v].mass = model.scene.obstacles[object.spec].mass / 4;
  }
  for (LocalIndex v = model.first_obstacle_vertex(); v < model.vertex_count(); ++v) {
    const Vertex& vertex = model.mesh.vertices[v];
    vertices_.push_back({.vertex = vertex,
                         .address = {},
                         .group = vertex.id,
                         .friction = model.object_of(v).friction});
    thicknesses_.push_back(
        {model.object_of(v).radius, model.is_still(model.object_of(v)) ? 0 : widest_padding_});
  }
  dismiss_guests();
}

void Surface::describe_regions() {
  const std::vector<std::uint32_t> regions = vertex_regions(model_);
  const std::vector<std::int32_t> sewn = sewn_places_.numbers(model_);
  has_exemptions_ = !model_.stitching.lasting.empty() ||
                    std::ranges::any_of(model_.scene.cloths, [](const ClothSpec& cloth) {
                      return !cloth.regions.empty();
                    });
  for (LocalIndex v = 0; v < model_.first_obstacle_vertex(); ++v) {
    const Object& object = model_.object_of(v);
    const RegionSpec *const rough = model_.region_with(object, regions[v], &RegionSpec::friction),
                            *const solid =
                                model_.region_with(object, regions[v], &RegionSpec::collides);
    vertices_[v].friction = rough != nullptr ? *rough->friction : object.friction;
    vertices_[v].collides =
        (solid == nullptr || *solid->collides) && !object.is_mass_point(model_.mesh.vertices[v].id);
    vertices_[v].sewn = sewn[v];
  }
}

void Surface::describe_fabrics() {
  std::vector<int> valences(vertices_.size());
  for (const Triangle& triangle : model_.mesh.triangles) {
    if (model_.material_of(triangle) < 0) continue;
    const Fabric& fabric = model_.fabric_of(triangle);
    for (const LocalIndex v : triangle.vertices) {
      vertices_[v].area += triangle.rest_area() / 3;
      vertices_[v].triangle_area = 3 * vertices_[v].area / ++valences[v];
      if (fabric.thickness <= thicknesses_[v].fabric) continue;
      thicknesses_[v].fabric = fabric.thickness;
      vertices_[v].compression = fabric.compression;
    }
  }
  // A ghost at the rim of the halo has only some of its triangles here.
  model_.mesh.halo.update(vertices_);
  model_.mesh.halo.update(thicknesses_);
}

void Surface::sweep(std::vector<Vec3>& x, std::vector<Vec3>& move, std::vector<std::uint8_t>& fresh,
                    double share, const ActiveSet& moved) {
  padded_balls_.resize(vertices_.size());
  moved.for_each_run(0, model_.first_obstacle_vertex(), [&](LocalIndex from, LocalIndex to) {
    renew_balls(x, move, share, from, to);
  });
  if (moved.is_whole) {
    groups_.own.changed.reset();
    box_elements(groups_.own);
    box_obstacles(x, move, share);
    mark_fresh(groups_.own, fresh);
    mark_fresh(groups_.obstacles, fresh);
  } else {
    renew_own(moved, fresh);
    std::ranges::fill(groups_.obstacles.fresh, 0);
  }
  if (model_.comm.size() > 1) sweep_foreign(x, move, fresh, share);
  groups_.shape.x = x;
  groups_.shape.move = move;
  groups_.shape.rest = rest_;
  groups_.shape.reach = model_.scene.collision.range() + 2 * (margin_ + share * widest_padding_);
}

void Surface::sweep_foreign(std::vector<Vec3>& x, std::vector<Vec3>& move,
                            std::vector<std::uint8_t>& fresh, double share) {
  receive_foreign_triangles();
  extend(x);
  extend(move);
  extend(fresh);
  padded_balls_.resize(vertices_.size());
  renew_balls(x, move, share, model_.vertex_count(), static_cast<LocalIndex>(vertices_.size()));
  box_elements(groups_.foreign);
  mark_fresh(groups_.foreign, fresh);
}

bool Surface::has_idle_guests() const {
  return model_.comm.any(guest_count() > first_guest_count_ * 3 / 2 + 64);
}

void Surface::dismiss_guests() {
  vertices_.resize(model_.mesh.vertices.size());
  thicknesses_.resize(vertices_.size());
  set_guest_halo(Halo(model_.comm));
  foreign_index_.clear();
  for (LocalIndex v = model_.owned_count(); v < model_.first_obstacle_vertex(); ++v) {
    foreign_index_[vertices_[v].vertex.id] = v;
  }
  collision_halo_.regroup();
  has_swept_ = false;
}

void Surface::set_guest_halo(Halo halo) {
  guest_halo_ = std::move(halo);
  whole_halo_ = model_.mesh.halo.joined(guest_halo_);
  ++guest_revision_;
}

std::vector<Address> Surface::guests() const {
  std::vector<Address> addresses;
  for (std::size_t v = model_.mesh.vertices.size(); v < vertices_.size(); ++v)
    addresses.push_back(vertices_[v].address);
  return addresses;
}

void Surface::renew_balls(std::span<const Vec3> x, std::span<const Vec3> move, double share,
                          LocalIndex from, LocalIndex to) {
  for (LocalIndex v = from; v < to; ++v) {
    const Thickness& size = thicknesses_[v];
    padded_balls_[v] = moving_ball(x[v], x[v] + move[v], size.radius + share * size.padding);
  }
}

SweptBox Surface::box_of(const Element& element) const {
  const auto box_at = [&](int k) { return SweptBox::around(padded_balls_[element.vertices[k]]); };
  return merged(merged(box_at(0), box_at(1)), box_at(2))
      .grown(model_.scene.collision.range() / 2 + margin_);
}

void Surface::box_elements(ElementGroup& group) const {
  group.boxes.resize(group.elements.size());
  std::ranges::transform(group.elements, group.boxes.begin(),
                         [&](const Element& element) { return box_of(element); });
  ++group.boxes_revision;
}

void Surface::renew_own(const ActiveSet& moved, std::span<const std::uint8_t> fresh) {
  ElementGroup& own = groups_.own;
  if (!own.changed) own.changed.emplace();
  own_incidence_.select(
      moved, own.elements.size(), [&](std::size_t e) { return own.elements[e].vertices; },
      *own.changed);
  std::ranges::fill(own.fresh, 0);
  for (const std::int32_t e : *own.changed) {
    own.boxes[e] = box_of(own.elements[e]);
    own.fresh[e] = ActiveSet{false, fresh}.has_any(own.elements[e].vertices) ? 1 : 0;
  }
  ++own.boxes_revision;
}

void Surface::box_obstacles(std::span<const Vec3> x, std::span<const Vec3> move, double share) {
  const LocalIndex first = model_.first_obstacle_vertex(), count = model_.vertex_count() - first;
  const auto now = x.subspan(first, count), moves = move.subspan(first, count);
  if (share == obstacle_share_ && std::ranges::equal(now, obstacle_x_) &&
      std::ranges::equal(moves, obstacle_move_))
    return;
  obstacle_x_.assign(now.begin(), now.end());
  obstacle_move_.assign(moves.begin(), moves.end());
  obstacle_share_ = share;
  renew_balls(x, move, share, first, first + count);
  box_elements(groups_.obstacles);
}

void Surface::receive_foreign_triangles() {
  ElementGroup& foreign = groups_.foreign;
  foreign.elements.clear();
  foreign.ids.clear();
  ++foreign.elements_revision;
  const auto known = static_cast<LocalIndex>(vertices_.size());

  for (const ForeignTriangle& triangle : collision_halo_.exchange(groups_.own)) {
    Element element{{}, corner_count(triangle.vertices), triangle.points, triangle.edges};
    for (int k = 0; k < 3; ++k) {
      const auto [entry, added] = foreign_index_.try_emplace(
          triangle.vertices[k], static_cast<LocalIndex>(vertices_.size()));
      if (added) vertices_.push_back({{}, triangle.addresses[k]});
      element.vertices[k] = entry->second;
    }
    foreign.elements.push_back(element);
    foreign.ids.push_back(triangle.id);
  }
  if (!std::exchange(has_swept_, true)) first_guest_count_ = guest_count();
  // Whoever owns a vertex of a triangle that is near has that triangle too, and so is a neighbour.
  std::vector<Ghost> ghosts;
  for (LocalIndex v = known; v < std::ssize(vertices_); ++v)
    ghosts.push_back({v, vertices_[v].address});
  const Halo newcomers(model_.comm, ghosts, collision_halo_.neighbours());
  thicknesses_.resize(vertices_.size());
  newcomers.update(vertices_);
  newcomers.update(thicknesses_);
  set_guest_halo(guest_halo_.joined(newcomers));
}

}  // namespace weft
