#include "cli/render/view.hpp"

#include <vtkCamera.h>
#include <vtkColorTransferFunction.h>
#include <vtkImageData.h>
#include <vtkImageShrink3D.h>
#include <vtkLightKit.h>
#include <vtkNew.h>
#include <vtkPNGWriter.h>
#include <vtkProperty.h>
#include <vtkRenderWindow.h>
#include <vtkRenderer.h>
#include <vtkScalarBarActor.h>
#include <vtkTextProperty.h>
#include <vtkUnsignedCharArray.h>
#include <vtkWindowToImageFilter.h>

#include "cli/render/actors.hpp"
#include "cli/render/line_actors.hpp"
#include "cli/render/skin_image.hpp"
#include "framework/geometry/adjacency.hpp"
#include "framework/geometry/transform.hpp"

namespace weft {
namespace {

constexpr int oversampling = 2;

Lens aim(vtkCamera& camera, const ViewOptions& options, const Vec3& shift) {
  constexpr double field_of_view = 25;
  const double azimuth = radians(options.azimuth), elevation = radians(options.elevation);
  const Vec3 level{std::sin(azimuth), -std::cos(azimuth), 0}, vertical{0, 0, 1};
  const Vec3 back = std::cos(elevation) * level + std::sin(elevation) * vertical;
  const Vec3 up = std::cos(elevation) * vertical - std::sin(elevation) * level,
             right = cross(up, back);
  const double tall = std::tan(radians(field_of_view / 2)),
               wide = tall * options.width / options.height;
  const Vec3 centre = options.centre.value_or(options.extent.centre()) + shift,
             half = options.extent.size() / (2 * options.zoom);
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
  return {eye,
          {{right, up, back}},
          oversampling * options.width,
          oversampling * options.height,
          oversampling * options.height / (2 * tall)};
}

void add_legend(vtkRenderer& renderer, vtkColorTransferFunction& colours,
                const std::string& title) {
  const vtkNew<vtkScalarBarActor> bar;
  bar->SetLookupTable(&colours);
  bar->SetTitle(title.c_str());
  bar->SetLabelFormat("%#.4g");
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
  vtkNew<vtkColorTransferFunction> colours;
  ViewOptions options;
  Actors actors{false};
  std::vector<vtkSmartPointer<vtkActor>> shown;

  /// At the window's size.
  vtkSmartPointer<vtkImageData> take_picture() const {
    capture->Modified();
    capture->Update();
    auto image = vtkSmartPointer<vtkImageData>::New();
    image->DeepCopy(capture->GetOutput());
    return image;
  }

  /// With the skin black and then white. The difference is how much of it shows in each pixel.
  vtkSmartPointer<vtkImageData> take_picture(std::span<vtkActor* const> skins,
                                             const SkinImage& shaded) const {
    std::array<vtkSmartPointer<vtkImageData>, 2> pictures;
    for (int level = 0; level < 2; ++level) {
      for (vtkActor* skin : skins) {
        skin->SetTexture(nullptr);
        skin->GetProperty()->LightingOff();
        skin->GetProperty()->SetAmbient(0);
        skin->GetProperty()->SetColor(level, level, level);
      }
      pictures[level] = take_picture();
    }
    auto* const black = static_cast<unsigned char*>(pictures[0]->GetScalarPointer());
    const auto* const white = static_cast<const unsigned char*>(pictures[1]->GetScalarPointer());
    for (vtkIdType k = 0; k < 3 * pictures[0]->GetNumberOfPoints(); ++k)
      black[k] = static_cast<unsigned char>(std::lround(
          std::lerp(black[k], white[k], shaded.colour(k / 3)[static_cast<int>(k % 3)])));
    return pictures[0];
  }
};

View::View(const ViewOptions& given) : parts_(std::make_unique<Parts>()) {
  auto& [renderer, window, capture, shrink, colours, options, actors, shown] = *parts_;
  options = given;
  actors = Actors(options.shows_edges);
  if (options.map != nullptr) {
    colours->AddRGBPoint(options.map->bottom, 0.25, 0.45, 0.75);
    colours->AddRGBPoint((options.map->bottom + options.top) / 2, 0.95, 0.88, 0.55);
    colours->AddRGBPoint(options.top, 0.75, 0.15, 0.15);
    add_legend(*renderer, *colours, options.map->title);
  }
  renderer->SetBackground(1, 1, 1);
  vtkNew<vtkLightKit> {
  } -> AddLightsToRenderer(renderer);

  window->SetOffScreenRendering(1);
  window->SetMultiSamples(0);
  window->SetSize(oversampling * options.width, oversampling * options.height);
  window->AddRenderer(renderer);
  capture->SetInput(window);
  capture->ReadFrontBufferOff();

  shrink->SetShrinkFactors(oversampling, oversampling, 1);
  shrink->MeanOn();
}

View::~View() = default;

std::vector<unsigned char> View::draw(const SeriesFrame& frame) {
  const ViewOptions& options = parts_->options;
  for (const auto& actor : std::exchange(parts_->shown, {})) parts_->renderer->RemoveActor(actor);
  SeriesFrame wound = frame;
  orient(wound.cloth);
  const std::vector<Vec3> normals = vertex_normals(wound.cloth.triangles, wound.cloth.points);
  const std::vector<Vec3> values =
      options.map != nullptr ? options.map->at_corners(wound) : std::vector<Vec3>();
  Studio studio(aim(*parts_->renderer->GetActiveCamera(), options, options.origin_in(frame)));
  parts_->shown = hair_actors(frame, studio);
  std::optional<SkinImage> shaded;
  std::vector<vtkActor*> skins;
  const auto shade_last = [&](const Mesh& mesh, std::span<const Vec3> rest, const Patch& patch) {
    (shaded ? *shaded : shaded.emplace(studio)).add(mesh, rest, patch);
    skins.push_back(parts_->shown.back());
  };
  for (Patch& patch : cloth_patches(wound)) {
    // Threads lie under the cloth.
    if (frame.threads.count() > 0) patch.look.opacity /= 2;
    parts_->shown.push_back(parts_->actors.cloth(
        wound.cloth, normals, patch, values.empty() ? nullptr : parts_->colours.Get(), values));
    if (patch.look.skin && values.empty()) shade_last(wound.cloth, wound.rest, patch);
  }
  for (const Patch& patch : obstacle_patches(frame)) {
    parts_->shown.push_back(Actors::obstacle(frame.obstacles, patch));
    if (patch.look.skin) shade_last(frame.obstacles, frame.obstacle_rest, patch);
  }
  if (frame.threads.count() > 0) parts_->shown.push_back(thread_actor(frame.threads));
  for (const auto& actor : parts_->shown) parts_->renderer->AddActor(actor);

  parts_->renderer->ResetCameraClippingRange();
  parts_->shrink->SetInputData(shaded ? parts_->take_picture(skins, *shaded)
                                      : parts_->take_picture());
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
