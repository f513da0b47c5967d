#pragma once

#include <algorithm>
#include <string>
#include <variant>
#include <vector>

#include "framework/core/ids.hpp"
#include "framework/geometry/box.hpp"
#include "framework/mesh/mesh_share.hpp"
#include "framework/parallel/comm.hpp"

namespace weft {

struct Ball {
  Vec3 centre;
  double radius = 0;
};

/// The corners of triangles that have any of these bits in their `CornerGroups`.
struct Group {
  std::uint32_t bits = 0;
};

/// Some vertices of a cloth: all, those in a closed region before placement, a sorted list, or a
/// group.
struct Selection {
  std::variant<std::monostate, Box, Ball, std::vector<VertexId>, Group> region;
  /// Where it was given, for messages.
  std::string place;
  /// The originals of the aliases that the region holds, in order. They are selected too. A scene
  /// leaves this empty; see `with_originals`.
  std::vector<VertexId> through_aliases = {};

  bool is_all() const { return std::holds_alternative<std::monostate>(region); }

  /// Says whether a vertex is selected, given its number within the cloth and its rest position.
  /// Only the triangles know who is in a group, so for one of those it returns false.
  bool holds(VertexId number, const Vec3& rest) const {
    if (std::ranges::binary_search(through_aliases, number)) return true;
    if (const Box* box = std::get_if<Box>(&region)) return box->contains(rest);
    if (const Ball* ball = std::get_if<Ball>(&region))
      return norm(rest - ball->centre) <= ball->radius;
    const auto* list = std::get_if<std::vector<VertexId>>(&region);
    return list != nullptr ? std::ranges::binary_search(*list, number) : is_all();
  }
};

/// Collective. Returns a selection that also holds the original of each alias that it holds.
/// `owned` has this rank's vertices of one object, whose ids in `aliases` begin at `first`.
Selection with_originals(const Comm& comm, Selection selection, std::span<const Vertex> owned,
                         const Aliases& aliases, VertexId first);

/// Collective. Turns a selection by group into the list of its vertices, and returns any other as
/// it is.
Selection listed(const Comm& comm, Selection selection, const MeshShare& mesh);

/// Collective. Refuses a selection that lists a vertex which does not exist, or for which no rank
/// has `found` anything. `what` names the thing sought. `extent` bounds this rank's share of the
/// cloth, for the message.
void require_selected(const Comm& comm, const Selection& selection, VertexId vertex_count,
                      bool found, const std::string& what, const Box& extent);

/// Collective. Returns the box around every rank's box.
Box box_over_ranks(const Comm& comm, const Box& mine);

}  // namespace weft
