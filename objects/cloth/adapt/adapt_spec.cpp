#include "objects/cloth/adapt/adapt_spec.hpp"

#include <fmt/format.h>

#include "framework/parallel/exchange.hpp"

namespace weft {
namespace {

AdaptSpec read_limits(const Setting& table) {
  table.allow({"min_edge", "max_edge", "angle", "compression", "speed", "every"});
  const AdaptSpec usual;
  const Range length = between(1e-6, 1e6);
  const double given_max =
      table.find("max_edge") ? table.at("max_edge").number(length) : usual.max_edge;
  const double min_edge =
      table.get("min_edge", std::min(usual.min_edge, given_max / 2)).number(length);
  const Setting max_edge = table.get("max_edge", std::max(usual.max_edge, 4 * min_edge));
  if (max_edge.number(length) < min_edge)
    max_edge.fail(fmt::format("this is less than min_edge, which is {:g}; raise it", min_edge));
  return {min_edge,
          max_edge.number(length),
          table.get("angle", usual.angle).number(between(0.01, 3)),
          table.get("compression", usual.compression).number(between(1e-6, 1)),
          table.get("speed", usual.speed).number(above(0)),
          table.get("every", usual.every).number(at_least(0))};
}

}  // namespace

void read_adapt(const Setting& table, ClothSpec& cloth) {
  const std::optional<Setting> given = table.find("adapt");
  if (!given) return;
  if (given->value().kind != Value::Kind::table) {
    if (!given->flag()) return;
    given->value().kind = Value::Kind::table;
  }
  AdaptSpec spec = read_limits(*given);
  const auto mark = [&](Selection& selection, bool is_inherited) {
    if (cloth.groups.size() == 32)
      given->fail("a cloth that adapts can have 32 groups, pins, loads and regions; merge some");
    const std::uint32_t bit = 1U << cloth.groups.size();
    // No file has a group of this name.
    cloth.groups.push_back(fmt::format("\n{}", cloth.groups.size()));
    spec.marks.push_back({selection, bit});
    selection.region = Group{bit};
    if (!is_inherited) spec.inherited &= ~bit;
  };
  for (PinSpec& pin : cloth.pins) mark(pin.selection, pin.stiffness == 0);
  for (LoadSpec& load : cloth.loads)
    mark(load.selection, load.force == Vec3{} && load.spring == Vec3{});
  for (RegionSpec& region : cloth.regions) mark(region.selection, true);
  cloth.adapt = std::make_shared<const AdaptSpec>(std::move(spec));
}

void mark_selections(const Comm& comm, const AdaptSpec& spec, MeshShare& mesh) {
  const Aliases aliases(comm, mesh.vertex_count, mesh.aliases);
  const std::vector<Vec3> starts = corner_starts(comm, mesh);
  Box extent;
  for (const Vertex& vertex : mesh.vertices) extent.add(vertex.rest);
  for (const auto& [given, bit] : spec.marks) {
    const Selection selection = with_originals(comm, given, mesh.vertices, aliases, 0);
    const Group* const group = std::get_if<Group>(&given.region);
    bool found = false;
    for (std::size_t k = 0; k < starts.size(); ++k) {
      TriangleRecord& triangle = mesh.triangles[k / 3];
      std::uint32_t& groups = triangle.groups[k % 3];
      const bool holds = group != nullptr ? (groups & group->bits) != 0
                                          : selection.holds(triangle.vertices[k % 3], starts[k]);
      groups = holds ? groups | bit : groups & ~bit;
      found |= holds;
    }
    require_selected(comm, selection, mesh.vertex_count, found, "vertex", extent);
  }
}

}  // namespace weft
