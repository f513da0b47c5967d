#include "io/meshes/stitch_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/parallel/id_route.hpp"
#include "io/typed_table.hpp"

namespace weft {
namespace {

EdgeStitch stitch_in(const TypedTable& table, std::size_t row, VertexId vertex_count) {
  const auto fail = [&](const std::string& problem) {
    throw InputError(table.place(row) + ": " + problem);
  };
  const auto cell = [&](const char* name) {
    return table.find(name) != nullptr ? table.find(name)->values[row] : NAN;
  };
  const auto vertex = [&](const char* name) {
    const double number = cell(name);
    if (std::isnan(number))
      fail(fmt::format("the cell under '{}' is empty; give the number of a vertex", name));
    if (number != std::floor(number) || number < 0 || number >= static_cast<double>(vertex_count))
      fail(fmt::format("there is no vertex {}; give whole numbers from 0 to {}", number,
                       vertex_count - 1));
    return static_cast<VertexId>(number);
  };
  EdgeStitch stitch{vertex("vertex"), vertex("a"), vertex(std::isnan(cell("b")) ? "a" : "b"),
                    cell("share")};
  if (std::isnan(stitch.share) && stitch.a == stitch.b) stitch.share = 0;
  if (!(stitch.share >= 0 && stitch.share <= 1))
    fail("give a share from 0 to 1, for how far along from a to b the stitch ends");
  if (std::isnan(cell("b")) && stitch.share > 0)
    fail("there is a share, but no vertex b; give that too");
  if (tidied({stitch}).empty())
    fail(fmt::format("vertex {} is sewn to itself, or to its own edge; remove this row",
                     stitch.vertex));
  return stitch;
}

}  // namespace

std::vector<EdgeStitch> read_stitches(const Comm& comm, const std::filesystem::path& path,
                                      const MeshShare& mesh) {
  std::optional<TypedTable> table;
  std::vector<EdgeStitch> stitches;
  on_root(comm, [&] {
    table.emplace(path, std::vector<std::string>{"vertex", "a", "b", "share"});
    for (std::size_t row = 0; row < table->size(); ++row)
      stitches.push_back(stitch_in(*table, row, mesh.vertex_count));
  });
  comm.broadcast(stitches);

  const std::vector<VertexId> members = members_of(stitches);
  const auto place_of = [&](VertexId v) {
    return std::ranges::lower_bound(members, v) - members.begin();
  };
  std::vector<std::int64_t> uses(members.size());
  for (const TriangleRecord& triangle : mesh.triangles) {
    for (const VertexId v : triangle.vertices) {
      if (std::ranges::binary_search(members, v)) ++uses[place_of(v)];
    }
  }
  comm.sum_each(uses);
  on_root(comm, [&] {
    for (std::size_t row = 0; row < stitches.size(); ++row) {
      for (const VertexId v : members_of(tidied({stitches[row]}))) {
        if (uses[place_of(v)] == 0)
          throw InputError(
              fmt::format("{}: vertex {} is in no triangle; check that the numbers count from 0",
                          table->place(row), v));
      }
    }
  });
  return tidied(std::move(stitches));
}

void renumber_stitches(const Comm& comm, std::vector<EdgeStitch> stitches, VertexId old_count,
                       MeshShare& welded) {
  const std::vector<VertexId> before = members_of(stitches),
                              after =
                                  look_up(comm, Blocks(comm, old_count), welded.weld_map, before);
  for (EdgeStitch& stitch : stitches) {
    for (VertexId* v : {&stitch.vertex, &stitch.a, &stitch.b})
      *v = after[std::ranges::lower_bound(before, *v) - before.begin()];
  }
  welded.stitching.lasting = tidied(std::move(stitches));
}

}  // namespace weft
