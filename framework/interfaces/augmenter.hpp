#pragma once

#include <map>

#include "framework/model/guide.hpp"
#include "framework/parallel/comm.hpp"

namespace weft {

/// A frame of the coarse animation, the same on every rank.
struct GuideFrame {
  double time = 0;
  /// Of the guide's vertices.
  std::span<const Vec3> x;
  const MeshSearch& body;
};

/// A small mesh that shows how a method works.
struct Overlay {
  Mesh mesh;
  /// At its points.
  std::map<std::string, std::vector<double>> numbers;
  std::map<std::string, std::vector<Vec3>> vectors;
};

/// One rank's share of a dense frame. In rank order the shares, which may be empty, make up the
/// points and the triangles.
struct DensePart {
  std::vector<Vec3> points;
  /// Where on the guide each belongs.
  std::vector<Place> places;
  /// By number in the whole frame.
  std::vector<std::array<VertexId, 3>> triangles;
  /// The first rank's are stored, by name. Every frame has the same ones.
  std::map<std::string, Overlay> overlays = {};
  std::map<std::string, Image> maps = {};
};

/// Adds detail to a coarse animation, which it never changes. Every function is collective.
class Augmenter {
 public:
  static constexpr const char* kind = "wrinkle";
  virtual ~Augmenter() = default;

  /// Called once, before the frames. The guide outlives the augmenter.
  virtual void attach(const Comm& comm, const Guide& guide) = 0;
  /// Whether all frames have the same places and triangles.
  virtual bool keeps_mesh() const { return true; }
  /// Frames come in order of time. Whoever calls it keeps the points out of the body.
  virtual DensePart augment(const GuideFrame& frame) = 0;
};

}  // namespace weft
