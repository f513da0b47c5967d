#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "framework/algebra/incidence.hpp"
#include "framework/contact/collision_halo.hpp"
#include "framework/contact/element.hpp"
#include "framework/contact/moving_ball.hpp"
#include "framework/contact/sewn_places.hpp"
#include "framework/model/model.hpp"

namespace weft {

/// What contact needs to know of a vertex, whichever rank owns it.
struct ContactVertex {
  Vertex vertex;
  Address address;
  double mass = 0;
  /// The lowest id among the vertices that open stitches join to it, itself included.
  VertexId group = 0;
  /// For cloth, the vertex's share of the rest area and the mean area of its triangles, in m^2.
  double area = 0, triangle_area = 0;
  /// `Fabric::compression` of the thickest fabric at a vertex of cloth.
  double compression = 0;
  /// The coefficient of its region, or else of its object.
  double friction = 0;
  /// Its number in `SewnPlaces`, or one of that class's marks.
  std::int32_t sewn = SewnPlaces::inside;
  /// No primitive with this vertex collides if it is false.
  bool collides = true;
};

/// The sizes that the search for pairs needs at one vertex, in metres.
struct Thickness {
  /// How far the surface lies from a vertex.
  double radius = 0;
  /// How far the vertex may leave a cached move before a new search. It is 0 for a still obstacle.
  double padding = 0;
  /// The thickness of the thickest fabric at a vertex of cloth, and 0 at any other.
  double fabric = 0;
};

/// Everything that can touch this rank's cloth: that cloth, the obstacles and the collision halo.
/// Vertices are numbered as in the model. After them come the guests, which are the vertices of the
/// collision halo that are not in the mesh halo. A guest keeps its number until `dismiss_guests`.
class Surface {
 public:
  explicit Surface(const Model& model);

  /// Collective. Computes the elements' boxes for a move, padded by `share` times
  /// `Thickness::padding`, and fetches the other ranks' triangles that may overlap them. An overlap
  /// counts only if it has a `fresh` vertex. The three lists are given for the model's vertices,
  /// and are extended to the guests. Only the `moved` vertices may be fresh, or differ from the
  /// last sweep.
  void sweep(std::vector<Vec3>& x, std::vector<Vec3>& move, std::vector<std::uint8_t>& fresh,
             double share, const ActiveSet& moved = {});
  /// Collective. Extends values at the model's vertices to the guests.
  template <PlainData T>
  void extend(std::vector<T>& values) const {
    values.resize(vertices_.size());
    guest_halo_.update(values);
  }
  /// Collective. Copies values at the owned vertices to the ghosts and the guests, in one exchange.
  template <PlainData T>
  void spread(std::vector<T>& values) const {
    values.resize(vertices_.size());
    whole_halo_.update(values);
  }
  /// From the next sweep on, every surface counts as this much thicker in the search for pairs.
  void set_margin(double margin) {
    margin_ = margin;
    obstacle_share_ = -1;
  }
  double margin() const { return margin_; }

  /// Collective. Says whether the guests have grown so many that some are probably no longer near.
  bool has_idle_guests() const;
  /// Collective. Drops all guests. Call `sweep` before using the elements again.
  void dismiss_guests();

  const Model& model() const { return model_; }
  const ElementGroups& groups() const { return groups_; }
  const ContactVertex& operator[](LocalIndex v) const { return vertices_[v]; }
  const Object& object_of(LocalIndex v) const { return model_.objects[vertices_[v].vertex.object]; }
  std::span<const Thickness> thicknesses() const { return thicknesses_; }
  /// The ball of each vertex over the move of the last sweep. Its radius includes the padding.
  std::span<const MovingBall> padded_balls() const { return padded_balls_; }
  const SewnPlaces& sewn_places() const { return sewn_places_; }
  /// Whether some pairs may be exempt from contact, by lasting stitches or by their regions.
  bool has_exemptions() const { return has_exemptions_; }
  std::vector<Address> guests() const;
  const Halo& guest_halo() const { return guest_halo_; }
  /// It changes on all ranks together, whenever any may have new guests.
  std::size_t guest_revision() const { return guest_revision_; }
  std::size_t guest_count() const { return vertices_.size() - model_.mesh.vertices.size(); }

 private:
  void describe_regions();
  void describe_fabrics();
  void renew_balls(std::span<const Vec3> x, std::span<const Vec3> move, double share,
                   LocalIndex from, LocalIndex to);
  void box_elements(ElementGroup& group) const;
  /// Boxes and marks those of this rank's elements that have a moved vertex.
  void renew_own(const ActiveSet& moved, std::span<const std::uint8_t> fresh);
  SweptBox box_of(const Element& element) const;
  void box_obstacles(std::span<const Vec3> x, std::span<const Vec3> move, double share);
  void set_guest_halo(Halo halo);
  void receive_foreign_triangles();
  void sweep_foreign(std::vector<Vec3>& x, std::vector<Vec3>& move,
                     std::vector<std::uint8_t>& fresh, double share);

  const Model& model_;
  SewnPlaces sewn_places_;
  bool has_exemptions_ = false;
  std::vector<ContactVertex> vertices_;
  std::vector<Thickness> thicknesses_;
  std::vector<Vec3> rest_;
  double margin_ = 0, widest_padding_ = 0;
  std::vector<MovingBall> padded_balls_;
  ElementGroups groups_;
  Incidence own_incidence_;
  /// The local index of each ghost and each guest.
  std::unordered_map<VertexId, LocalIndex> foreign_index_;
  CollisionHalo collision_halo_;
  /// The plans for the guests alone, and for the ghosts too.
  Halo guest_halo_, whole_halo_;
  std::size_t guest_revision_ = 0;
  /// The number of guests after the first sweep since `dismiss_guests`.
  std::size_t first_guest_count_ = 0;
  bool has_swept_ = false;
  /// The positions, moves and padding for which the obstacles' boxes were last computed.
  std::vector<Vec3> obstacle_x_, obstacle_move_;
  double obstacle_share_ = -1;
};

}  // namespace weft
