#include "cli/render/line_actors.hpp"

#include <vtkCellArray.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>
#include <vtkUnsignedCharArray.h>

#include <set>

#include "framework/core/noise.hpp"
#include "framework/geometry/shapes.hpp"
#include "objects/appearance/shading.hpp"
#include "objects/hair/strands.hpp"

namespace weft {
namespace {

/// Cuts each corner twice (Chaikin 1974), which stays within the line's own hull.
Lines rounded(Lines lines) {
  for (int pass = 0; pass < 2; ++pass) {
    Lines finer;
    for (std::size_t k = 0; k < lines.count(); ++k) {
      const std::span<const Vec3> line = lines[k];
      for (std::size_t v = 0; v < line.size(); ++v) {
        if (v > 0)
          finer.points.push_back(v + 1 < line.size() ? 0.25 * line[v - 1] + 0.75 * line[v]
                                                     : line[v]);
        if (v + 1 < line.size())
          finer.points.push_back(v > 0 ? 0.75 * line[v] + 0.25 * line[v + 1] : line[v]);
      }
      finer.starts.push_back(std::ssize(finer.points));
    }
    lines = std::move(finer);
  }
  return lines;
}

/// `colour_at` takes a line's number and that of a point on it.
template <class ColourAt>
vtkSmartPointer<vtkActor> line_actor(const Lines& lines, double pixels, ColourAt colour_at) {
  const vtkNew<vtkPoints> points;
  const vtkNew<vtkCellArray> cells;
  const vtkNew<vtkUnsignedCharArray> colours;
  colours->SetNumberOfComponents(3);
  for (std::size_t k = 0; k < lines.count(); ++k) {
    cells->InsertNextCell(static_cast<int>(lines[k].size()));
    for (std::size_t v = 0; v < lines[k].size(); ++v) {
      const Vec3 colour = 255 * colour_at(k, v);
      cells->InsertCellPoint(points->InsertNextPoint(&lines[k][v].x));
      colours->InsertNextTuple(&colour.x);
    }
  }
  const vtkNew<vtkPolyData> data;
  data->SetPoints(points);
  data->SetLines(cells);
  data->GetPointData()->SetScalars(colours);
  const vtkNew<vtkPolyDataMapper> mapper;
  mapper->SetInputData(data);
  auto actor = vtkSmartPointer<vtkActor>::New();
  actor->SetMapper(mapper);
  actor->GetProperty()->LightingOff();
  actor->GetProperty()->SetLineWidth(static_cast<float>(std::clamp(pixels, 1.0, 64.0)));
  return actor;
}

vtkSmartPointer<vtkActor> strand_actor(const Lines& strands, const Look& look,
                                       const Studio& studio) {
  constexpr double diffuse_share = 0.8, specular_share = 0.1;
  const StrandLook how = look.strands.value_or(StrandLook{});
  const Vec3 albedo = to_linear(look.colour.value_or(usual_hair_colour)),
             gloss = Vec3{0.6, 0.6, 0.6} + albedo;
  const Lens& camera = studio.camera;
  return line_actor(
      strands, how.width * camera.focal_length / norm(strands.points[0] - camera.eye),
      [&](std::size_t k, std::size_t v) {
        const std::span<const Vec3> line = strands[k];
        // Strands differ in shade, and their scales tilt the highlight.
        const auto [shade, tilt, unused] = noise_vector(15, static_cast<std::int64_t>(k));
        const Vec3 view = normalized(camera.eye - line[v]),
                   tangent = unit_or_zero(unit_or_zero(line[std::min(v + 1, line.size() - 1)] -
                                                       line[v - (v > 0 ? 1 : 0)]) +
                                          0.08 * tilt * view);
        Vec3 sum = Studio::ambient * albedo;
        for (const Studio::Light& light : studio.lights) {
          const auto [diffuse, specular] =
              strand_shading(tangent, light.direction, view, how.shine);
          sum += light.at(line[v]) *
                 (diffuse_share * diffuse * albedo + specular_share * specular * gloss);
        }
        return to_screen((1 + 0.45 * shade) * sum);
      });
}

}  // namespace

std::vector<vtkSmartPointer<vtkActor>> hair_actors(const SeriesFrame& frame, Studio& studio) {
  if (!frame.first_hair) return {};
  Mesh all = frame.obstacles;
  append(all, frame.cloth);
  const MeshSearch solids(std::move(all));
  std::vector<std::pair<Look, Lines>> heads;
  for (const std::int32_t object : std::set(frame.hair.object.begin(), frame.hair.object.end())) {
    const Look look =
        object >= 0 && object < std::ssize(frame.looks) ? frame.looks[object] : Look{};
    const StrandLook how = look.strands.value_or(StrandLook{});
    Lines strands =
        rounded(interpolate_strands(*frame.first_hair, frame.hair, object, how, solids));
    for (Studio::Light& light : studio.lights)
      light.shadows.emplace_back(strands, how.width, light.direction);
    if (strands.count() > 0) heads.emplace_back(look, std::move(strands));
  }
  std::vector<vtkSmartPointer<vtkActor>> actors;
  actors.reserve(heads.size());
  for (const auto& [look, strands] : heads) actors.push_back(strand_actor(strands, look, studio));
  return actors;
}

vtkSmartPointer<vtkActor> thread_actor(const Lines& threads) {
  return line_actor(threads, 5, [](std::size_t, std::size_t) { return Vec3{0.7, 0.1, 0.1}; });
}

}  // namespace weft
