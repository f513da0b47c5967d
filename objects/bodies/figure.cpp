#include "objects/bodies/figure.hpp"

#include <algorithm>
#include <utility>

#include "objects/bodies/stored_animation.hpp"

namespace weft {

Figure::Figure(Animation animation, const Factory<Skin>& skin, double lead_in)
    : animation_(std::move(animation)),
      skin_(animation_.frames.empty() ? skin() : nullptr),
      lead_in_(lead_in),
      mesh_(skin_ ? skin_->bind(animation_.rig) : animation_.rig.mesh) {}

std::vector<double> Figure::stored() const { return flatten(animation_); }

std::shared_ptr<const DeformingSource> FigureSpec::restored(std::span<const double> stored) const {
  const auto animation = std::make_shared<std::optional<Animation>>(unflatten(stored));
  if (!*animation) return nullptr;
  const auto copy = std::make_shared<FigureSpec>(*this);
  copy->read = [animation] { return **animation; };
  return copy;
}

std::vector<Vec3> Figure::inner_forces(double time) const {
  return skin_ ? skin_->inner_forces(time, [this](double at) { return pose(at); })
               : std::vector<Vec3>();
}

const std::vector<Vec3>& Figure::LastTwo::at(double time,
                                             const std::function<std::vector<Vec3>()>& compute) {
  if (times[0] == time) return points[0];
  std::swap(times[0], times[1]);
  points[0].swap(points[1]);
  if (times[0] != time) points[0] = compute();
  times[0] = time;
  return points[0];
}

auto Figure::between_frames(double time) const {
  const auto& times = animation_.times;
  time = std::max(time - lead_in_, times.front());
  const std::size_t a = std::ranges::upper_bound(times, time) - times.begin() - 1,
                    b = std::min(a + 1, times.size() - 1);
  return [&from = animation_.frames[a], &to = animation_.frames[b],
          share = b > a ? (time - times[a]) / (times[b] - times[a]) : 0](std::size_t v) {
    return from[v] + share * (to[v] - from[v]);
  };
}

const std::vector<Vec3>& Figure::points(double time) const {
  return whole_.at(time, [&] {
    if (skin_) return skin_->deform_at(time, [this](double at) { return pose(at); });
    std::vector<Vec3> all(animation_.frames.front().size());
    const auto point = between_frames(time);
    for (std::size_t v = 0; v < all.size(); ++v) all[v] = point(v);
    return all;
  });
}

const std::vector<Vec3>& Figure::some_points(double time,
                                             std::span<const VertexId> vertices) const {
  if (!std::ranges::equal(vertices, part_vertices_)) {
    part_ = {};
    part_vertices_.assign(vertices.begin(), vertices.end());
  }
  return part_.at(time, [&] {
    std::vector<Vec3> some(vertices.size());
    if (some.empty()) return some;
    if (!skin_) {
      std::ranges::transform(vertices, some.begin(), between_frames(time));
    } else if (skin_->is_pointwise()) {
      some = skin_->deform(pose_at(animation_.rig, time, lead_in_, vertices));
    } else {
      std::ranges::transform(vertices, some.begin(),
                             [&all = points(time)](VertexId v) { return all[v]; });
    }
    return some;
  });
}

}  // namespace weft
