#include "cli/render/actors.hpp"

#include <vtkCellArray.h>
#include <vtkFloatArray.h>
#include <vtkImageData.h>
#include <vtkImageReader2.h>
#include <vtkImageReader2Factory.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper.h>
#include <vtkPolyDataNormals.h>
#include <vtkProperty.h>

#include "framework/core/error.hpp"
#include "framework/geometry/place.hpp"

namespace weft {
namespace {

constexpr double crease_degrees = 50;

vtkSmartPointer<vtkActor> actor_for(vtkPolyDataMapper& mapper, const Look& look) {
  auto actor = vtkSmartPointer<vtkActor>::New();
  actor->SetMapper(&mapper);
  vtkProperty& surface = *actor->GetProperty();
  surface.SetColor(look.colour->x, look.colour->y, look.colour->z);
  surface.SetAmbient(0.12);
  surface.SetSpecularColor(1, 1, 1);
  surface.SetSpecular(0.5 * (1 - look.roughness) * (1 - look.roughness));
  surface.SetSpecularPower(std::min(128.0, 2 / std::pow(std::max(look.roughness, 0.1), 4)));
  surface.SetOpacity(look.opacity);
  return actor;
}

vtkSmartPointer<vtkFloatArray> array_of(int components) {
  auto array = vtkSmartPointer<vtkFloatArray>::New();
  array->SetNumberOfComponents(components);
  return array;
}

}  // namespace

vtkSmartPointer<vtkActor> Actors::cloth(const Mesh& mesh, std::span<const Vec3> normals,
                                        const Patch& patch, vtkScalarsToColors* colours,
                                        std::span<const Vec3> values) {
  const vtkNew<vtkPoints> points;
  const vtkNew<vtkCellArray> cells;
  const auto directions = array_of(3), tangents = array_of(3), tiles = array_of(2),
             scalars = array_of(1);
  for (const std::int32_t t : patch.triangles) {
    const std::array<Vec3, 3> x = corners_of(mesh.triangles, mesh.points, t);
    std::array<Vec2, 3> uv{};
    for (int k = 0; k < 3 && !mesh.uv.empty(); ++k) uv[k] = patch.look.in_tiles(mesh.uv[t][k]);
    const Vec3 along =
        unit_or_zero((uv[2].y - uv[0].y) * (x[1] - x[0]) - (uv[1].y - uv[0].y) * (x[2] - x[0]));
    cells->InsertNextCell(3);
    for (int k = 0; k < 3; ++k) {
      cells->InsertCellPoint(points->InsertNextPoint(&x[k].x));
      directions->InsertNextTuple(&normals[mesh.triangles[t][k]].x);
      tangents->InsertNextTuple(&along.x);
      tiles->InsertNextTuple(&uv[k].x);
      if (colours != nullptr) scalars->InsertNextTuple1(values[t][k]);
    }
  }
  const vtkNew<vtkPolyData> data;
  data->SetPoints(points);
  data->SetPolys(cells);
  data->GetPointData()->SetNormals(directions);
  const vtkNew<vtkPolyDataMapper> mapper;
  mapper->SetInputData(data);
  const vtkSmartPointer<vtkActor> actor =
      actor_for(*mapper, colours != nullptr ? Look{Vec3{1, 1, 1}, 1, 1, "", "", 1, 0, {}, {}, {}}
                                            : patch.look);
  actor->GetProperty()->SetEdgeVisibility(shows_edges_ ? 1 : 0);
  if (colours != nullptr) {
    data->GetPointData()->SetScalars(scalars);
    mapper->SetLookupTable(colours);
    mapper->UseLookupTableScalarRangeOn();
    return actor;
  }
  if (!mesh.uv.empty()) data->GetPointData()->SetTCoords(tiles);
  if (!patch.look.texture.empty()) actor->SetTexture(texture(patch.look.texture));
  if (!patch.look.normals.empty()) {
    data->GetPointData()->SetTangents(tangents);
    actor->GetProperty()->SetNormalTexture(texture(patch.look.normals));
  }
  return actor;
}

vtkSmartPointer<vtkActor> Actors::obstacle(const Mesh& mesh, const Patch& patch) {
  const vtkNew<vtkPoints> points;
  const vtkNew<vtkCellArray> cells;
  for (const Vec3& p : mesh.points) points->InsertNextPoint(&p.x);
  for (const std::int32_t t : patch.triangles)
    cells->InsertNextCell({mesh.triangles[t][0], mesh.triangles[t][1], mesh.triangles[t][2]});
  const vtkNew<vtkPolyData> data;
  data->SetPoints(points);
  data->SetPolys(cells);
  const vtkNew<vtkPolyDataNormals> normals;
  normals->SetFeatureAngle(crease_degrees);
  normals->SetInputData(data);
  const vtkNew<vtkPolyDataMapper> mapper;
  mapper->SetInputConnection(normals->GetOutputPort());
  return actor_for(*mapper, patch.look);
}

vtkTexture* Actors::texture(const std::string& file) {
  vtkSmartPointer<vtkTexture>& known = textures_[file];
  if (known != nullptr) return known;
  const auto reader =
      vtk::TakeSmartPointer(vtkImageReader2Factory::CreateImageReader2(file.c_str()));
  if (reader != nullptr) {
    reader->SetFileName(file.c_str());
    reader->Update();
  }
  if (reader == nullptr || reader->GetErrorCode() != 0 ||
      reader->GetOutput()->GetNumberOfPoints() == 0)
    throw InputError(file + ": this picture cannot be read; replace it");
  known = vtkSmartPointer<vtkTexture>::New();
  known->SetInputData(reader->GetOutput());
  known->InterpolateOn();
  known->MipmapOn();
  known->SetColorModeToDirectScalars();
  return known;
}

}  // namespace weft
