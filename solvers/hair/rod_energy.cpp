#include "solvers/hair/rod_energy.hpp"

#include "framework/algebra/stencil.hpp"
#include "solvers/hair/bend.hpp"

namespace weft {
namespace {

// The force that bends a single segment by a radian stretches it by no more than this many times
// the strain that is allowed.
constexpr double bending_allowance = 4;

/// The Hessian is Gauss-Newton's, with the stiffness that comes from tension.
class RodEnergy final : public Energy {
 public:
  RodEnergy(const Model& model, int hair, double stretch)
      : model_(model), fibre_(model.scene.hairs[hair].fibre) {
    double longest = 0;
    for (LocalIndex t = 0; t < std::ssize(model.mesh.triangles); ++t) {
      const Triangle& triangle = model.mesh.triangles[t];
      if (!triangle.is_segment() || model.object_of(triangle.vertices[0]).spec != hair) continue;
      Segment& segment = segments_.emplace_back(Segment{
          t, norm(triangle.rest[1] - triangle.rest[0]), SegmentFrame::at_start(model, triangle)});
      segment.stencil.vertices = {triangle.vertices[0], triangle.vertices[1]};
      longest = std::max(longest, segment.length);
      if (t > 0 && model.mesh.triangles[t - 1].vertices[1] == triangle.vertices[0]) add_joint();
    }
    longest = model.comm.max(longest);
    guide_mass_ = fibre_.line_density() * longest * model.scene.hairs[hair].style.segments;
    stretch_stiffness_ =
        std::min(fibre_.young * fibre_.area(),
                 std::max(guide_mass_ * Fabric::standard_gravity,
                          fibre_.bending_stiffness() / (bending_allowance * longest * longest)) /
                     stretch);
    posed_.resize(segments_.size());
  }

  std::string name() const override { return "rod"; }

  void declare(HessianPattern& pattern) override {
    for (const Segment& segment : segments_) pattern.blocks.add(segment.stencil.vertices);
    for (const Joint& joint : joints_) pattern.blocks.add(joint.stencil.vertices);
  }
  void locate(const Linearization& room) override {
    for (Segment& segment : segments_) segment.stencil.locate(room.elastic);
    for (Joint& joint : joints_) joint.stencil.locate(room.elastic);
  }
  void narrow(const Focus& focus) override { focus_ = focus; }

  void begin_step(const StepStart& start) override {
    // The first guess stretches segments as it turns them. That false tension would make the first
    // move so short that it ended the step.
    most_tension_ = guide_mass_ * norm(model_.scene.gravity);
    const std::span<SegmentFrame> stored = frames_in(start.state);
    VertexField targets = start.state.x;
    model_.set_targets(start.end_time, targets);
    const std::vector<Mat3> turns = model_.driven_turns(start.end_time);
    for (Segment& segment : segments_) {
      const Triangle& triangle = model_.mesh.triangles[segment.triangle];
      const SegmentFrame first = SegmentFrame::at_start(model_, triangle);
      SegmentFrame& frame = segment.frame =
          stored[segment.triangle].tangent == Vec3{} ? first : stored[segment.triangle];
      if (!model_.is_rigid(triangle)) continue;
      const auto [a, b] = segment.stencil.vertices;
      const PosedSegment end(frame, targets[b] - targets[a], 0);
      frame.angle =
          unwrapped_angle(end.reference, turns[a] * first.director, end.tangent, frame.angle);
    }
  }

  void end_step(State& state) override {
    pose(state.x);
    for (const Joint& joint : joints_)
      segments_[joint.after].frame.twist = bend_at(joint).reference_twist();
    const std::span<SegmentFrame> stored = frames_in(state);
    for (std::size_t s = 0; s < segments_.size(); ++s) {
      SegmentFrame& frame = segments_[s].frame;
      frame.tangent = posed_[s].tangent;
      frame.director =
          normalized(posed_[s].reference - dot(posed_[s].reference, frame.tangent) * frame.tangent);
      stored[segments_[s].triangle] = frame;
    }
  }

  void add_value(std::span<const Vec3> x, Sum& sum) override {
    pose(x);
    for (const Segment& segment : segments_) {
      const auto [a, b] = segment.stencil.vertices;
      if (model_.mesh.owns(a) && focus_.has_any(segment.stencil.vertices))
        sum += stretch_stiffness_ / (2 * segment.length) *
               std::pow(norm(x[b] - x[a]) - segment.length, 2);
    }
    for (const Joint& joint : joints_) {
      if (!model_.mesh.owns(joint.stencil.vertices[1]) || !is_in_focus(joint)) continue;
      const Bend::Strains strains = bend_at(joint).strains();
      double energy = 0;
      for (int k = 0; k < Bend::strain_count; ++k)
        energy += stiffness(joint, k) / 2 * std::pow(strains[k] - joint.rest[k], 2);
      sum += energy;
    }
  }

  void linearize(std::span<const Vec3> x, Linearization& sum) override {
    pose(x);
    for (const Segment& segment : segments_) {
      if (focus_.has_any(segment.stencil.vertices)) add_stretching(segment, x, sum);
    }
    for (const Joint& joint : joints_) {
      if (is_in_focus(joint)) add_bending(joint, sum);
    }
    most_tension_ = HUGE_VAL;
  }

 private:
  struct Segment {
    LocalIndex triangle;
    double length;
    SegmentFrame frame;
    Stencil<2> stencil = {};
  };
  /// Its stencil has the three vertices, and then the two segments' unknowns.
  struct Joint {
    std::size_t after;
    double length;
    Bend::Strains rest;
    Stencil<5> stencil = {};
  };

  /// Before the last segment.
  void add_joint() {
    const std::size_t after = segments_.size() - 1;
    const Triangle &first = model_.mesh.triangles[segments_[after - 1].triangle],
                   &second = model_.mesh.triangles[segments_[after].triangle];
    if (!model_.mesh.touches(std::array{first.vertices[0], second.vertices[0], second.vertices[1]}))
      return;
    const auto at_rest = [](const Triangle& segment) {
      const Vec3 edge = segment.rest[1] - segment.rest[0];
      return PosedSegment({normalized(edge), segment.rest[2] - segment.rest[1]}, edge, 0);
    };
    Joint& joint = joints_.emplace_back(
        Joint{after, (segments_[after - 1].length + segments_[after].length) / 2,
              Bend(at_rest(first), at_rest(second), 0).strains()});
    joint.stencil.vertices = {first.vertices[0], second.vertices[0], second.vertices[1],
                              first.edges[0], second.edges[0]};
  }

  std::span<SegmentFrame> frames_in(State& state) const {
    constexpr int width = sizeof(SegmentFrame) / sizeof(double);
    const std::span<double> values =
        state.field(model_, segment_frames_field, State::Domain::triangle, width);
    return {reinterpret_cast<SegmentFrame*>(values.data()), values.size() / width};
  }

  bool is_in_focus(const Joint& joint) const {
    return focus_.has(joint.stencil.vertices[0]) || focus_.has(joint.stencil.vertices[1]) ||
           focus_.has(joint.stencil.vertices[2]);
  }

  void pose(std::span<const Vec3> x) {
    const auto pose_one = [&](std::size_t s) {
      const Segment& segment = segments_[s];
      const auto [a, b] = segment.stencil.vertices;
      posed_[s] = {segment.frame, x[b] - x[a],
                   segment.frame.angle_in(model_.mesh.triangles[segment.triangle], x)};
    };
    for (std::size_t s = 0; s < segments_.size() && focus_.is_whole; ++s) pose_one(s);
    for (std::size_t j = 0; j < joints_.size() && !focus_.is_whole; ++j) {
      if (!is_in_focus(joints_[j])) continue;
      pose_one(joints_[j].after - 1);
      pose_one(joints_[j].after);
    }
  }

  Bend bend_at(const Joint& joint) const {
    return {posed_[joint.after - 1], posed_[joint.after], segments_[joint.after].frame.twist};
  }

  double stiffness(const Joint& joint, int strain) const {
    return (strain == Bend::twist ? fibre_.twisting_stiffness() : fibre_.bending_stiffness() / 2) /
           joint.length;
  }

  void add_stretching(const Segment& segment, std::span<const Vec3> x, Linearization& sum) const {
    const auto [a, b] = segment.stencil.vertices;
    const Vec3 edge = x[b] - x[a];
    const double length = norm(edge), spring = stretch_stiffness_ / segment.length;
    const Vec3 tangent = edge / length, pull = spring * (length - segment.length) * tangent;
    sum.add_gradient(a, -pull);
    sum.add_gradient(b, pull);
    const double predicted =
        sum.came_from.empty() ? length : dot(edge, normalized(sum.came_from[b] - sum.came_from[a]));
    const double sideways =
        std::clamp(spring * (predicted - segment.length), 0.0, most_tension_) / length;
    const Mat3 block = Mat3::identity(sideways) + outer((spring - sideways) * tangent, tangent);
    segment.stencil.add_to(sum.elastic,
                           [&](int i, int j) { return (i == j ? 1.0 : -1.0) * block; });
  }

  void add_bending(const Joint& joint, Linearization& sum) const {
    const Bend bend = bend_at(joint);
    const Bend::Strains strains = bend.strains();
    // By node and strain, times the root of the stiffness.
    std::array<std::array<Vec3, Bend::strain_count>, 5> slopes;
    std::array<Vec3, 5> gradient;
    for (int k = 0; k < Bend::strain_count; ++k) {
      const double root = std::sqrt(stiffness(joint, k));
      const auto [edges, angles] = bend.slope(k);
      const std::array<Vec3, 5> by_node{
          -edges[0], edges[0] - edges[1], edges[1],
          Vec3{2 * angles[0] / segments_[joint.after - 1].length, 0, 0},
          Vec3{2 * angles[1] / segments_[joint.after].length, 0, 0}};
      for (int i = 0; i < 5; ++i) {
        slopes[i][k] = root * by_node[i];
        gradient[i] += root * (strains[k] - joint.rest[k]) * slopes[i][k];
      }
    }
    for (int i = 0; i < 5; ++i) sum.add_gradient(joint.stencil.vertices[i], gradient[i]);
    joint.stencil.add_to(sum.elastic, [&](int i, int j) {
      Mat3 block;
      for (int k = 0; k < Bend::strain_count; ++k) block += outer(slopes[i][k], slopes[j][k]);
      return block;
    });
  }

  const Model& model_;
  Fibre fibre_;
  /// In newtons.
  double stretch_stiffness_ = 0, most_tension_ = HUGE_VAL;
  /// No guide is heavier.
  double guide_mass_ = 0;
  std::vector<Segment> segments_;
  std::vector<Joint> joints_;
  std::vector<PosedSegment> posed_;
  Focus focus_;
};

}  // namespace

std::unique_ptr<Energy> rod_energy(const Model& model, int hair, double stretch) {
  return std::make_unique<RodEnergy>(model, hair, stretch);
}

}  // namespace weft
