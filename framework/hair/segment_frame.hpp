#pragma once

#include <span>

#include "framework/geometry/lines.hpp"
#include "framework/model/model.hpp"
#include "framework/model/state.hpp"

namespace weft {

/// How a segment of hair is turned about itself. Its reference frame is carried along from step
/// to step without twist, and its material frame is turned from that by an angle.
struct SegmentFrame {
  /// At the end of the last step, or zero before the first.
  Vec3 tangent, director;
  /// From the reference frame of the segment before to this one's, with all its whole turns.
  double twist = 0;
  /// The angle of a segment that is clamped. Any other has an edge unknown, as an arc of `lever`.
  double angle = 0;

  static double lever(const Triangle& segment) {
    return norm(segment.rest[1] - segment.rest[0]) / 2;
  }

  /// With the rest shape's director, taken by the least turn to where the segment starts.
  static SegmentFrame at_start(const Model& model, const Triangle& segment) {
    const Mat3& turn = model.object_of(segment.vertices[0]).placement.linear;
    const Vec3 tangent =
        normalized(model.start(segment.vertices[1]) - model.start(segment.vertices[0]));
    return {tangent, transport(turn * (segment.rest[2] - segment.rest[1]),
                               turn * normalized(segment.rest[1] - segment.rest[0]), tangent)};
  }

  double angle_in(const Triangle& segment, std::span<const Vec3> x) const {
    return segment.edges[0] == no_index ? angle : x[segment.edges[0]].x / lever(segment);
  }
};

/// The field of the state that has one for each triangle.
inline constexpr const char* segment_frames_field = "hair.frames";

/// The first axis of a segment's material frame, between steps.
inline Vec3 material_director(const Model& model, const State& state, LocalIndex t) {
  const Triangle& segment = model.mesh.triangles[t];
  const auto found = state.fields.find(segment_frames_field);
  const SegmentFrame frame =
      found == state.fields.end()
          ? SegmentFrame::at_start(model, segment)
          : reinterpret_cast<const SegmentFrame*>(found->second.values.data())[t];
  const double angle = frame.angle_in(segment, state.x);
  return transport(
      std::cos(angle) * frame.director + std::sin(angle) * cross(frame.tangent, frame.director),
      frame.tangent, normalized(state.x[segment.vertices[1]] - state.x[segment.vertices[0]]));
}

}  // namespace weft
