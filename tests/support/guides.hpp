#pragma once

#include <functional>

#include "framework/core/setting.hpp"
#include "framework/interfaces/augmenter.hpp"

namespace weft {

using Deform = std::function<Vec3(const Vec3&)>;

/// Flat, and centred on the origin.
Mesh sheet_mesh(double width, double height, int nx, int ny);
Mesh deformed(Mesh mesh, const Deform& deform);
/// Of a fabric that is 0.5 mm thick.
Guide guide_of(const Mesh& rest);

/// A wrinkle method at work on a mesh.
class Wrinkler {
 public:
  /// `settings` are the method's, as the keys of an inline table.
  Wrinkler(const Comm& comm, Guide cloth, const std::string& method,
           const std::string& settings = "");

  /// Collective. The next frame, 1/60 s on, with all ranks' parts joined.
  DensePart next(const Deform& deform, const Mesh& body = {});

  Guide guide;

 private:
  Comm comm_;
  std::unique_ptr<Augmenter> method_;
  double time_ = 0;
};

/// The height of a surface over a point of the plane z = 0.
class HeightField {
 public:
  explicit HeightField(const DensePart& part);
  double operator()(double x, double y) const;

 private:
  std::vector<Vec3> points_;
  MeshSearch plan_;
};

}  // namespace weft
