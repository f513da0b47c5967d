#include "cli/render/view.hpp"

#include <vtkActor.h>
#include <vtkCamera.h>
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkColorTransferFunction.h>
#include <vtkDoubleArray.h>
#include <vtkImageData.h>
#include <vtkImageShrink3D.h>
#include <vtkLightKit.h>
#include <vtkNew.h>
#include <vtkPNGWriter.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper.h>
#include <vtkPolyDataNormals.h>
#include <vtkProperty.h>
#include <vtkRenderWindow.h>
#include <vtkRenderer.h>
#include <vtkScalarBarActor.h>
#include <vtkTextProperty.h>
#include <vtkUnsignedCharArray.h>
#include <vtkWindowToImageFilter.h>

#include "framework/geometry/transform.hpp"

namespace weft {
namespace {

constexpr int oversampling = 2;
constexpr std::array<Vec3, 6> palette{{{0.20, 0.47, 0.75},
                                       {0.93, 0.60, 0.16},
                                       {0.25, 0.66, 0.52},
                                       {0.84, 0.33, 0.30},
                                       {0.58, 0.45, 0.76},
                                       {0.90, 0.80, 0.35}}};

/// One mesh on its way to the screen.
struct Shown {
  vtkNew<vtkPolyDataNormals> normals;
  vtkNew<vtkPolyDataMapper> mapper;
  vtkNew<vtkActor> actor;

  Shown(vtkRenderer& renderer, double crease_degrees) {
    normals->SetFeatureAngle(crease_degrees);
    mapper->SetInputConnection(normals->GetOutputPort());
    actor->SetMapper(mapper);
    actor->GetProperty()->SetAmbient(0.12);
    renderer.AddActor(actor);
  }

  /// `values` has one for each triangle, or none.
  void set(const Mesh& mesh, const std::vector<double>& values) const {
    const vtkNew<vtkPoints> points;
    const vtkNew<vtkCellArray> cells;
    const vtkNew<vtkDoubleArray> scalars;
    const vtkNew<vtkPolyData> data;
    for (const Vec3& p : mesh.points) points->InsertNextPoint(p.x, p.y, p.z);
    for (const auto& [a, b, c] : mesh.triangles) cells->InsertNextCell({a, b, c});
    for (const double value : values) scalars->InsertNextValue(value);
    data->SetPoints(points);
    data->SetPolys(cells);
    if (!values.empty()) data->GetCellData()->SetScalars(scalars);
    normals->SetInputData(data);
    actor->SetVisibility(mesh.triangles.empty() ? 0 : 1);
  }
};

void aim(vtkCamera& camera, const ViewOptions& options) {
  constexpr double field_of_view = 25;
  const double azimuth = radians(options.azimuth), elevation = radians(options.elevation);
  const Vec3 level{std::sin(azimuth), -std::cos(azimuth), 0}, vertical{0, 0, 1};
  const Vec3 back = std::cos(elevation) * level + std::sin(elevation) * vertical;
  const Vec3 up = std::cos(elevation) * vertical - std::sin(elevation) * level,
             right = cross(up, back);
  const double tall = std::tan(radians(field_of_view / 2)),
               wide = tall * options.width / options.height;
  const Vec3 centre = options.extent.centre(), half = options.extent.size() / 2;
  double distance = 1e-9;
  for (int k = 0; k < 8; ++k) {
    const Vec3 corner{(k & 1) != 0 ? half.x : -half.x, (k & 2) != 0 ? half.y : -half.y,
                      (k & 4) != 0 ? half.z : -half.z};
    distance = std::max(distance, dot(corner, back) + std::max(std::abs(dot(corner, right)) / wide,
                                                               std::abs(dot(corner, up)) / tall));
  }
  const Vec3 eye = centre + distance * back;
  camera.SetViewAngle(field_of_view);
  camera.SetFocalPoint(centre.x, centre.y, centre.z);
  camera.SetPosition(eye.x, eye.y, eye.z);
  camera.SetViewUp(up.x, up.y, up.z);
}

void add_legend(vtkRenderer& renderer, vtkColorTransferFunction& colours) {
  const vtkNew<vtkScalarBarActor> bar;
  bar->SetLookupTable(&colours);
  bar->SetTitle("stretch");
  bar->SetLabelFormat("%.3f");
  bar->SetPosition(0.89, 0.25);
  bar->SetPosition2(0.09, 0.5);
  for (vtkTextProperty* text : {bar->GetTitleTextProperty(), bar->GetLabelTextProperty()}) {
    text->SetColor(0, 0, 0);
    text->ItalicOff();
    text->ShadowOff();
  }
  renderer.AddViewProp(bar);
}

}  // namespace

struct View::Parts {
  vtkNew<vtkRenderer> renderer;
  vtkNew<vtkRenderWindow> window;
  vtkNew<vtkWindowToImageFilter> capture;
  vtkNew<vtkImageShrink3D> shrink;
  Shown cloth{*renderer, 180}, obstacles{*renderer, 40};
  bool by_stretch = false;
};

View::View(const ViewOptions& options) : parts_(std::make_unique<Parts>()) {
  auto& [renderer, window, capture, shrink, cloth, obstacles, by_stretch] = *parts_;
  by_stretch = options.top_stretch > 1;
  const vtkNew<vtkColorTransferFunction> colours;
  if (by_stretch) {
    colours->AddRGBPoint(1, 0.25, 0.45, 0.75);
    colours->AddRGBPoint((1 + options.top_stretch) / 2, 0.95, 0.88, 0.55);
    colours->AddRGBPoint(options.top_stretch, 0.75, 0.15, 0.15);
    add_legend(*renderer, *colours);
  } else {
    for (int k = 0; k < std::ssize(palette); ++k)
      colours->AddRGBPoint(k, palette[k].x, palette[k].y, palette[k].z);
  }
  cloth.mapper->SetLookupTable(colours);
  cloth.mapper->UseLookupTableScalarRangeOn();
  obstacles.actor->GetProperty()->SetColor(0.82, 0.82, 0.82);
  renderer->SetBackground(1, 1, 1);
  vtkNew<vtkLightKit> {
  } -> AddLightsToRenderer(renderer);
  aim(*renderer->GetActiveCamera(), options);
  window->SetOffScreenRendering(1);
  window->SetMultiSamples(0);
  window->SetSize(oversampling * options.width, oversampling * options.height);
  window->AddRenderer(renderer);
  capture->SetInput(window);
  capture->ReadFrontBufferOff();
  shrink->SetInputConnection(capture->GetOutputPort());
  shrink->SetShrinkFactors(oversampling, oversampling, 1);
  shrink->MeanOn();
}

View::~View() = default;

std::vector<unsigned char> View::draw(const SeriesFrame& frame) {
  std::vector<double> values(frame.cloth.triangles.size());
  for (std::size_t t = 0; t < values.size(); ++t) {
    if (parts_->by_stretch) {
      values[t] = frame.stretch.at(2 * t);
    } else if (!frame.object.empty()) {
      values[t] = std::fmod(frame.object.at(frame.cloth.triangles[t][0]), palette.size());
    }
  }
  parts_->cloth.set(frame.cloth, values);
  parts_->obstacles.set(frame.obstacles, {});
  parts_->renderer->ResetCameraClippingRange();
  parts_->capture->Modified();
  parts_->shrink->Update();
  vtkImageData* image = parts_->shrink->GetOutput();
  const auto* first = static_cast<const unsigned char*>(image->GetScalarPointer());
  return {first, first + 3 * image->GetNumberOfPoints()};
}

std::string View::png() const {
  const vtkNew<vtkPNGWriter> writer;
  writer->SetInputData(parts_->shrink->GetOutput());
  writer->WriteToMemoryOn();
  writer->Write();
  const unsigned char* first = writer->GetResult()->GetPointer(0);
  return {first, first + writer->GetResult()->GetNumberOfValues()};
}

}  // namespace weft
