#include "solvers/materials/shared_hinges.hpp"

#include <cstring>

#include "framework/model/rest_hinge.hpp"

namespace weft {

SharedHinges::SharedHinges(const Model& model)
    : model_(model), numbers_(model.mesh.triangles.size()), batches_(1) {}

SharedHinges::Use SharedHinges::add(LocalIndex t, int k) {
  const Triangle& triangle = model_.mesh.triangles[t];
  if (!rest_hinge(model_, triangle, k)) return {};
  const LocalIndex lower = std::min(t, triangle.neighbours[k]);
  const Triangle& from = model_.mesh.triangles[lower];
  const int side =
      lower == t
          ? k
          : static_cast<int>(std::ranges::find(from.neighbours, t) - from.neighbours.begin());
  std::int32_t& number = numbers_[lower][side];
  if (number == 0) {
    const RestHinge hinge = *rest_hinge(model_, from, side);
    number = count_++;
    if (number % Lanes::width == 0) batches_.emplace_back();
    for (int lane = number % Lanes::width; lane < Lanes::width; ++lane) {
      batches_.back().rest_angle.raw[lane] = hinge.angle;
      for (int i = 0; i < 4; ++i) batches_.back().vertices[i][lane] = hinge.vertices[i];
    }
  }
  return {number, lower != t && from.vertices[side] == triangle.vertices[k] ? -1.0F : 1.0F};
}

std::vector<std::uint8_t> SharedHinges::hinges_in(const ActiveSet& active) const {
  std::vector<std::uint8_t> moves(Lanes::width * batches_.size(), active.is_whole ? 1 : 0);
  for (std::size_t b = 1; b < batches_.size() && !active.is_whole; ++b) {
    const auto& v = batches_[b].vertices;
    for (int lane = 0; lane < Lanes::width; ++lane)
      moves[Lanes::width * b + lane] =
          active.has_any(std::array{v[0][lane], v[1][lane], v[2][lane], v[3][lane]}) ? 1 : 0;
  }
  return moves;
}

[[gnu::flatten]] void SharedHinges::measure(std::span<const Vec3> x) {
  bends_.resize(Lanes::width * batches_.size());
  moments_.resize(bends_.size());
  for (const std::size_t b : active_list_) store(&moments_[Lanes::width * b], Double4{});
  if (x.size() == measured_at_.size() &&
      (x.empty() || std::memcmp(x.data(), measured_at_.data(), x.size_bytes()) == 0))
    return;
  measured_at_.assign(x.begin(), x.end());
  for (const std::size_t b : active_list_) {
    const auto& [rest_angle, v] = batches_[b];
    const Lanes angle =
        hinge_angle(gather(x, v[0]), gather(x, v[1]), gather(x, v[2]), gather(x, v[3]));
    store(&bends_[Lanes::width * b], angle - rest_angle);
  }
}

[[gnu::flatten]] void SharedHinges::add_gradient(std::span<const Vec3> x,
                                                 Linearization& sum) const {
  for (const std::size_t b : active_list_) {
    const auto& v = batches_[b].vertices;
    std::array<Vec3Lanes, 4> gradient =
        hinge_gradient(gather(x, v[0]), gather(x, v[1]), gather(x, v[2]), gather(x, v[3]));
    for (Vec3Lanes& g : gradient) g = load<Lanes>(&moments_[Lanes::width * b]) * g;
    for (int lane = 0; lane < Lanes::width; ++lane) {
      for (int i = 0; i < 4; ++i) sum.add_gradient(v[i][lane], in_lane(gradient[i], lane));
    }
  }
}

}  // namespace weft
