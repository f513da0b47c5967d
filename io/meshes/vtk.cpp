#include <vtkCellType.h>
#include <vtkDataArray.h>
#include <vtkDataSet.h>
#include <vtkDataSetReader.h>
#include <vtkIdList.h>
#include <vtkLogger.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkSmartPointer.h>
#include <vtkStringOutputWindow.h>
#include <vtkUnstructuredGrid.h>
#include <vtkXMLPolyDataReader.h>
#include <vtkXMLUnstructuredGridReader.h>

#include <charconv>
#include <climits>

#include "framework/core/text.hpp"
#include "io/meshes/mesh_builder.hpp"

namespace weft {
namespace {

template <class Reader>
vtkSmartPointer<vtkDataSet> parse_with(const std::string& bytes) {
  const vtkNew<Reader> reader;
  reader->ReadFromInputStringOn();
  reader->SetInputString(bytes);
  reader->Update();
  return reader->GetOutput();
}

/// VTK makes room for whatever count a file gives, before it reads any of it.
void check_counts(std::string_view bytes, bool is_xml, const MeshBuilder& builder) {
  // The second is as far as zlib compresses.
  const double most =
      static_cast<double>(bytes.size()) *
      (is_xml && bytes.substr(0, 1024).find("compressor=") != std::string_view::npos ? 1032 : 1);
  const std::vector<std::string_view> legacy{"\nPOINTS",     "\nVERTICES",        "\nLINES",
                                             "\nPOLYGONS",   "\nTRIANGLE_STRIPS", "\nCELLS",
                                             "\nCELL_TYPES", "\nPOINT_DATA",      "\nCELL_DATA"};
  for (const std::string_view label :
       is_xml ? std::vector<std::string_view>{" NumberOf"} : legacy) {
    for (std::size_t at = bytes.find(label); at != std::string_view::npos;
         at = bytes.find(label, at + 1)) {
      std::string_view rest = bytes.substr(at + label.size(), 64);
      if (is_xml) rest.remove_prefix(std::min(rest.size(), rest.find('=')));
      for (int k = 0; k < (is_xml ? 1 : 2); ++k) {
        rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(" =\"'")));
        double count = 0;
        rest.remove_prefix(std::from_chars(rest.data(), rest.data() + rest.size(), count).ptr -
                           rest.data());
        if (count > most)
          builder.fail(0, "the file holds less than its header says; copy or export it again");
      }
    }
  }
}

vtkSmartPointer<vtkDataSet> parse(const std::string& bytes, const MeshBuilder& builder) {
  vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_OFF);
  const vtkNew<vtkStringOutputWindow> complaints;
  vtkOutputWindow::SetInstance(complaints);
  const std::string_view head = std::string_view(bytes).substr(0, 1024);
  vtkSmartPointer<vtkDataSet> data;
  const bool is_xml = head.find("<VTKFile") != std::string_view::npos;
  check_counts(bytes, is_xml, builder);
  if (!is_xml) {
    if (bytes.size() > INT_MAX)
      builder.fail(0, "a legacy VTK file may have up to 2 GB; save it as .vtp");
    data = parse_with<vtkDataSetReader>(bytes);
  } else if (head.find("UnstructuredGrid") != std::string_view::npos) {
    data = parse_with<vtkXMLUnstructuredGridReader>(bytes);
  } else {
    data = parse_with<vtkXMLPolyDataReader>(bytes);
  }
  vtkOutputWindow::SetInstance(nullptr);
  const std::string said = complaints->GetOutput();
  if (data != nullptr && said.empty()) return data;
  // VTK's first line names its own source file, and the second begins with an address.
  const std::size_t start = said.find('\n') + 1;
  std::string reason = said.substr(start, said.find('\n', start) - start);
  if (const std::size_t address = reason.find("): "); address != std::string::npos)
    reason.erase(0, address + 3);
  builder.fail(0,
               "VTK cannot read this (" + printable(reason) + "); save it again as polygonal data");
}

/// The faces of a cell, by position in its list of points.
std::vector<std::vector<vtkIdType>> faces_of(int type, vtkIdType size) {
  if (type == VTK_PIXEL && size == 4) return {{0, 1, 3, 2}};
  std::vector<std::vector<vtkIdType>> faces;
  if (type == VTK_TRIANGLE_STRIP) {
    for (vtkIdType k = 0; k + 2 < size; ++k) faces.push_back({k + k % 2, k + 1 - k % 2, k + 2});
  } else if (type == VTK_TRIANGLE || type == VTK_QUAD || type == VTK_POLYGON) {
    faces.emplace_back();
    for (vtkIdType k = 0; k < size; ++k) faces.back().push_back(k);
  }
  return faces;
}

}  // namespace

void read_vtk(std::string bytes, MeshBuilder& builder) {
  const vtkSmartPointer<vtkDataSet> data = parse(bytes, builder);
  bytes = std::string();
  for (vtkIdType v = 0; v < data->GetNumberOfPoints(); ++v) {
    const double* p = data->GetPoint(v);
    builder.add_point({p[0], p[1], p[2]}, 0);
  }
  for (int k = 0; k < data->GetPointData()->GetNumberOfArrays(); ++k) {
    vtkDataArray* const array = data->GetPointData()->GetArray(k);
    if (array == nullptr || array->GetName() == nullptr || array->GetNumberOfComponents() != 1)
      continue;
    const std::uint32_t bit = builder.group_bit(array->GetName());
    for (vtkIdType v = 0;
         v < std::min<vtkIdType>(array->GetNumberOfTuples(), builder.point_count()) && bit != 0;
         ++v)
      builder.add_to_groups(v, array->GetComponent(v, 0) != 0 ? bit : 0);
  }
  vtkDataArray* texture = data->GetPointData()->GetTCoords();
  const vtkIdType textured = texture != nullptr && texture->GetNumberOfComponents() >= 2
                                 ? texture->GetNumberOfTuples()
                                 : 0;
  const vtkNew<vtkIdList> points;
  for (vtkIdType cell = 0; cell < data->GetNumberOfCells(); ++cell) {
    const int type = data->GetCellType(cell);
    if (type > VTK_QUAD)
      builder.fail(
          0, "cell " + std::to_string(cell) + " is not a flat polygon; extract the surface first");
    data->GetCellPoints(cell, points);
    if (builder.wants_lines() && (type == VTK_LINE || type == VTK_POLY_LINE))
      builder.add_line(std::vector<VertexId>(points->begin(), points->end()), 0);
    for (const std::vector<vtkIdType>& face : faces_of(type, points->GetNumberOfIds())) {
      std::vector<VertexId> corners;
      std::vector<Vec2> uv;
      for (const vtkIdType k : face) {
        const vtkIdType v = points->GetId(k);
        corners.push_back(v);
        if (v >= 0 && v < textured)
          uv.push_back({texture->GetComponent(v, 0), texture->GetComponent(v, 1)});
      }
      if (uv.size() != corners.size()) uv.clear();
      builder.add_polygon(corners, uv, 0);
    }
  }
}

}  // namespace weft
