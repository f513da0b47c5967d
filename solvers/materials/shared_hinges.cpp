#include "solvers/materials/shared_hinges.hpp"

#include <cstring>
#include <utility>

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

std::array<LocalIndex, 12> SharedHinges::vertices_of(const Uses& uses) const {
  std::array<LocalIndex, 12> vertices;
  for (auto next = vertices.begin(); const auto [number, sign] : uses) {
    for (const IndexLanes& lanes : batches_[number / Lanes::width].vertices)
      *next++ = number == 0 ? no_index : lanes[number % Lanes::width];
  }
  return vertices;
}

bool SharedHinges::has_moved(std::span<const Vec3> x) {
  measured_at_.resize(x.size());
  bool is_new = !std::exchange(is_measured_, true);
  active_.for_each_run(0, static_cast<LocalIndex>(x.size()), [&](LocalIndex from, LocalIndex to) {
    const std::span<const Vec3> run = x.subspan(from, to - from);
    is_new = is_new ||
             (from < to && std::memcmp(run.data(), &measured_at_[from], run.size_bytes()) != 0);
    if (is_new) std::ranges::copy(run, measured_at_.begin() + from);
  });
  return is_new;
}

[[gnu::flatten]] void SharedHinges::measure(std::span<const Vec3> x) {
  bends_.resize(Lanes::width * batches_.size());
  moments_.resize(bends_.size());
  for (const std::size_t b : active_list_) store(&moments_[Lanes::width * b], Double4{});
  if (!has_moved(x)) return;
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

void SharedHinges::count(std::span<double> counts) const {
  for (std::int32_t number = Lanes::width; number < count_; ++number) {
    for (const IndexLanes& lanes : batches_[number / Lanes::width].vertices)
      ++counts[lanes[number % Lanes::width]];
  }
}

[[gnu::flatten]] void SharedHinges::project(std::span<const Vec3> x, Projection& projection) const {
  for (const std::size_t b : active_list_) {
    const auto& v = batches_[b].vertices;
    projection.project(
        v, hinge_gradient(gather(x, v[0]), gather(x, v[1]), gather(x, v[2]), gather(x, v[3])),
        load<Lanes>(&moments_[Lanes::width * b]), load<Lanes>(&stiffnesses_[Lanes::width * b]));
  }
}

}  // namespace weft
