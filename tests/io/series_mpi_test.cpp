#include <gtest/gtest.h>

#include "framework/parallel/blocks.hpp"
#include "io/series/series_writer.hpp"
#include "io/series/vtkhdf_reader.hpp"
#include "tests/support/scenes.hpp"

namespace weft {
namespace {

Mesh strip(VertexId count, double height) {
  Mesh mesh;
  for (VertexId v = 0; v < count; ++v)
    mesh.points.push_back({static_cast<double>(v) / 3, static_cast<double>(v % 2), height});
  for (VertexId v = 2; v < count; ++v) mesh.triangles.push_back({v - 2, v - 1, v});
  return mesh;
}

TEST(SeriesWriter, FramesReadBackThroughChangesOfTopology) {
  const Comm comm = Comm::world();
  const std::string stem = comm.broadcast(scratch_file("series", "").string());
  const std::array frames{strip(3, 0), strip(3, 1), strip(40, 2), strip(40, 3), strip(5, 4)};
  {
    SeriesWriter writer(comm, stem);
    for (std::size_t k = 0; k < frames.size(); ++k) {
      const Blocks points(comm, std::ssize(frames[k].points)),
          cells(comm, std::ssize(frames[k].triangles));
      const std::vector<double> marks(cells.size(), static_cast<double>(k));
      writer.append(0.5 * static_cast<double>(k),
                    {std::span(frames[k].points).subspan(points.begin(), points.size()),
                     std::span(frames[k].triangles).subspan(cells.begin(), cells.size()),
                     k % 2 == 1,
                     false,
                     {},
                     {field("mark", marks)}});
    }
  }
  comm.barrier();
  const VtkhdfReader reader(stem + ".vtkhdf");
  EXPECT_EQ(reader.frame_count(), 5);
  for (int k = 0; k < reader.frame_count(); ++k) {
    EXPECT_EQ(reader.time(k), 0.5 * k);
    EXPECT_EQ(reader.mesh(k).points, frames.at(k).points);
    EXPECT_EQ(reader.mesh(k).triangles, frames.at(k).triangles);
    EXPECT_EQ(reader.cell_field(k, "mark"), std::vector<double>(frames.at(k).triangles.size(), k));
  }
  comm.barrier();
}

}  // namespace
}  // namespace weft
