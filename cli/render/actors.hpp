#pragma once

#include <vtkActor.h>
#include <vtkScalarsToColors.h>
#include <vtkSmartPointer.h>
#include <vtkTexture.h>

#include <map>
#include <span>
#include <string>
#include <vector>

#include "io/series/looks.hpp"

namespace weft {

/// Turns patches of meshes into what VTK draws.
class Actors {
 public:
  explicit Actors(bool shows_edges) : shows_edges_(shows_edges) {}

  /// Smooth across all the mesh's patches. With `colours`, a value for each corner of each of the
  /// mesh's triangles takes the place of the look.
  vtkSmartPointer<vtkActor> cloth(const Mesh& mesh, std::span<const Vec3> normals,
                                  const Patch& patch, vtkScalarsToColors* colours,
                                  std::span<const Vec3> values);

  /// With sharp creases.
  static vtkSmartPointer<vtkActor> obstacle(const Mesh& mesh, const Patch& patch);

 private:
  /// Throws `InputError`.
  vtkTexture* texture(const std::string& file);

  bool shows_edges_;
  std::map<std::string, vtkSmartPointer<vtkTexture>> textures_;
};

}  // namespace weft
