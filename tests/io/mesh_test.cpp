#include <gmock/gmock.h>

#include "io/meshes/read_mesh.hpp"
#include "io/meshes/write_obj.hpp"
#include "tests/support/bytes.hpp"
#include "tests/support/scenes.hpp"

namespace weft {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr double precise = 0.123456789012345;
const std::vector<Vec3> square{{0, 0, 0}, {1, 0, 0}, {1, 1, precise}, {0, 1, 0}};
const std::vector<std::array<VertexId, 3>> halves{{0, 1, 2}, {0, 2, 3}};
const std::string numbers = "0 0 0\n1 0 0\n1 1 0.123456789012345\n0 1 0\n";
const std::string obj_points = "v 0 0 0\nv 1 0 0\nv 1 1 0.123456789012345\nv 0 1 0\n";

Mesh read(const std::string& name, const std::string& content, MeshUse use = MeshUse::cloth) {
  return read_mesh(scratch_file(name, content), use);
}

std::string ply_header(const std::string& format, const std::string& count = "4") {
  return "ply\nformat " + format + " 1.0\ncomment made here\nelement vertex " + count +
         "\nproperty double x\nproperty double y\nproperty double z\nelement face 1\nproperty list "
         "uchar int vertex_indices\nend_header\n";
}

std::string binary_ply(std::endian order) {
  std::string text =
      ply_header(order == std::endian::big ? "binary_big_endian" : "binary_little_endian");
  for (const Vec3& p : square) text += binary(p.x, order) + binary(p.y, order) + binary(p.z, order);
  return text + '\4' + binary(0, order) + binary(1, order) + binary(2, order) + binary(3, order);
}

TEST(ReadMesh, EveryFormatGivesTheSameDoublesInFileOrder) {
  const std::vector<std::pair<std::string, std::string>> files{
      {"a.obj", obj_points + "f 1 2 3 4"},
      {"é b.OBJ",
       "\xEF\xBB\xBFv 0 0 0 1 0 0\r\nmtllib none.mtl\r\nv\t+1 0 0 # c\r\nv 1 1 "
       "1.23456789012345e-1\rv 0 1 0\r\nvn 0 0 1\r\nf -4//1 -3//1 \\\r\n -2//1 -1//1\r\n"},
      {"a.ply", ply_header("ascii") + numbers + "4 0 1 2 3\n"},
      {"little.ply", binary_ply(std::endian::little)},
      {"big.ply", binary_ply(std::endian::big)},
      {"a.stl",
       "solid s\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 1 1 "
       "0.123456789012345\nendloop\nendfacet\n"
       "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 1 0.123456789012345\nvertex 0 1 "
       "0\nendloop\nendfacet\nendsolid\n"},
      {"a.vtk", "# vtk DataFile Version 3.0\nq\nASCII\nDATASET POLYDATA\nPOINTS 4 double\n" +
                    numbers + "POLYGONS 1 5\n4 0 1 2 3\n"},
      {"a.vtp",
       R"(<VTKFile type="PolyData" version="0.1"><PolyData><Piece NumberOfPoints="4" NumberOfPolys="1"><Points>
<DataArray type="Float64" NumberOfComponents="3" format="ascii">)" +
           numbers + R"(</DataArray></Points><Polys>
<DataArray type="Int32" Name="connectivity" format="ascii">0 1 2 3</DataArray><DataArray type="Int32" Name="offsets" format="ascii">4</DataArray>
</Polys></Piece></PolyData></VTKFile>)"},
  };
  for (const auto& [name, content] : files) {
    const Mesh mesh = read(name, content);
    EXPECT_EQ(mesh.points, square) << name;
    EXPECT_EQ(mesh.triangles, halves) << name;
  }
}

TEST(ReadMesh, BinaryStlIsWeldedEvenIfItsHeaderSaysSolid) {
  std::string bytes = "solid" + std::string(75, ' ') + binary(2);
  for (const auto& triangle : halves) {
    bytes += std::string(12, '\0');
    for (const VertexId v : triangle) {
      for (int k = 0; k < 3; ++k) bytes += binary(static_cast<float>(square[v][k]));
    }
    bytes += std::string(2, '\0');
  }
  EXPECT_EQ(read("b.stl", bytes).triangles, halves);
}

TEST(ReadMesh, ATextureSeamSplitsNoVertex) {
  const Mesh mesh =
      read("seam.obj", obj_points + "vt 0 0\nvt 1 0\nvt 1 1\nvt 5 5\nf 1/1 2/2 3/3\nf 1/4 3/2 4/3");
  EXPECT_EQ(mesh.points.size(), 4U);
  EXPECT_EQ(mesh.uv[0][0], (Vec2{0, 0}));
  EXPECT_EQ(mesh.uv[1][0], (Vec2{5, 5}));
}

TEST(ReadMesh, AConcavePolygonIsFilledWithoutOverlap) {
  const Mesh mesh = read(
      "l.obj", "v 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 1 0\nv 0 0 0\nf 1 2 3 4 5 6 7");
  double area = 0;
  for (const auto& [a, b, c] : mesh.triangles)
    area += norm(cross(mesh.points[b] - mesh.points[a], mesh.points[c] - mesh.points[a])) / 2;
  EXPECT_DOUBLE_EQ(area, 3);
}

TEST(ReadMesh, RefusesFaultsByLineOrElement) {
  const std::vector<std::array<std::string, 3>> cases{
      {"m.obj", "v 0 0 0\nv 1 nan 0", "m.obj:2: vertex 2 has a coordinate that is not finite"},
      {"m.obj", "v 0,5 0 0", "m.obj:1: found '0,5'"},
      {"m.obj", obj_points + "f 1 2 9", "m.obj:5: there is no vertex 9"},
      {"m.obj", obj_points + "f 0 1 2", "m.obj:5: there is no element 0"},
      {"m.obj", obj_points + "f 1 2", "m.obj:5: this face has 2 corners"},
      {"m.obj", obj_points + "f 1 2 2",
       "m.obj:5: the triangle of vertices 1, 2 and 2 is degenerate"},
      {"m.obj", obj_points + "f 1 2 3\nf 3 2 1", "m.obj:6: this repeats a triangle of line 5"},

      {"m.obj", obj_points, "m.obj: there are no faces"},
      {"m.ply", ply_header("ascii", "999999999999") + numbers,
       "m.ply: the file holds less than its header says"},
      {"m.ply", binary_ply(std::endian::little).substr(0, 250), "m.ply: the file holds less"},
      {"m.ply", "ply\nelement vertex 1\nproperty\u00a0float x\n", "m.ply:3: found 'property"},
      {"m.stl", std::string(100, '\1'), "m.stl: this is not text STL"},
      {"m.vtp", "<VTKFile type=\"PolyData\"><Poly", "m.vtp: VTK cannot read this"},
      {"m.fbx", "", "m.fbx: unknown mesh format"},
  };
  for (const auto& fault : cases)
    EXPECT_THAT([&] { read(fault[0], fault[1]); }, ThrowsMessage<InputError>(HasSubstr(fault[2])));
  EXPECT_EQ(
      read("m.obj", obj_points + "f 1 2 3\nf 3 2 1\nf 1 2 2", MeshUse::surface).triangles.size(),
      3U);
}

TEST(WriteObj, KeepsEveryBit) {
  const Mesh mesh{{{0.1, 1.0 / 3, -1e-17}, {1, 0, 0}, {0, 1, 2.0 / 7}}, {{0, 1, 2}}, {}};
  const std::filesystem::path path = scratch_file("out.obj", "");
  write_obj(path, mesh);
  EXPECT_EQ(read_mesh(path, MeshUse::cloth).points, mesh.points);
}

}  // namespace
}  // namespace weft
