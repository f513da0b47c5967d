#include "framework/model/motion.hpp"

#include <algorithm>

namespace weft {
namespace {

/// Rotation vectors are blended, so that keys on one axis can be many turns apart.
Transform between_keys(const Motion::Key& a, const Motion::Key& b, double time) {
  const double s = b.time > a.time ? (time - a.time) / (b.time - a.time) : 1;
  const Vec3 turn = (1 - s) * a.angle * a.axis + s * b.angle * b.axis;
  const double angle = norm(turn);
  return {angle > 0 ? rotation(turn / angle, angle) : Mat3::identity(),
          a.translate + s * (b.translate - a.translate)};
}

}  // namespace

Transform Motion::at(double time) const {
  if (!keys.empty()) {
    const auto next = std::ranges::upper_bound(keys, time, {}, &Key::time);
    if (next == keys.end()) return between_keys(keys.back(), keys.back(), time);
    return between_keys(next == keys.begin() ? Key{} : *(next - 1), *next, time);
  }
  const double elapsed = std::clamp(time, start, stop) - start;
  const Mat3 turn = rotation(axis, spin * elapsed);
  return {turn, centre - turn * centre + elapsed * velocity};
}

}  // namespace weft
