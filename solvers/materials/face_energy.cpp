#include "solvers/materials/face_energy.hpp"

namespace weft {
namespace {

/// A block's nine entries, as they lie in memory.
struct FlatBlock {
  Double4 first, second;
  double last;

  void add_to(Mat3& block) const {
    auto* const entries = reinterpret_cast<double*>(&block);
    store(entries, load<Double4>(entries) + first);
    store(entries + 4, load<Double4>(entries + 4) + second);
    entries[8] += last;
  }
};

using FlatBlocks = std::array<FlatBlock, Lanes::width>;

std::array<Double4, 4> by_lane(Lanes a, Lanes b, Lanes c, Lanes d) {
  const Double4 ab_even = __builtin_shufflevector(a.raw, b.raw, 0, 4, 2, 6),
                ab_odd = __builtin_shufflevector(a.raw, b.raw, 1, 5, 3, 7);
  const Double4 cd_even = __builtin_shufflevector(c.raw, d.raw, 0, 4, 2, 6),
                cd_odd = __builtin_shufflevector(c.raw, d.raw, 1, 5, 3, 7);
  return {__builtin_shufflevector(ab_even, cd_even, 0, 1, 4, 5),
          __builtin_shufflevector(ab_odd, cd_odd, 0, 1, 4, 5),
          __builtin_shufflevector(ab_even, cd_even, 2, 3, 6, 7),
          __builtin_shufflevector(ab_odd, cd_odd, 2, 3, 6, 7)};
}

void flatten(const Mat3Lanes& m, FlatBlocks& blocks) {
  const std::array<Double4, 4> first = by_lane(m[0].x, m[0].y, m[0].z, m[1].x),
                               second = by_lane(m[1].y, m[1].z, m[2].x, m[2].y);
  for (int lane = 0; lane < Lanes::width; ++lane) {
    blocks[lane].first = first[lane];
    blocks[lane].second = second[lane];
    blocks[lane].last = m[2].z[lane];
  }
}

Lanes as_numbers(const IndexLanes& indices) {
  using Int4 = std::int32_t __attribute__((vector_size(16)));
  return Lanes(__builtin_convertvector(load<Int4>(indices.data()), Double4));
}

void put(Faces& faces, int lane, const Triangle& triangle, const RestFrame& frame) {
  for (int k = 0; k < 3; ++k) faces.corners[k][lane] = triangle.vertices[k];
  faces.frame.second.x.raw[lane] = frame.second.x;
  faces.frame.second.y.raw[lane] = frame.second.y;
  faces.frame.third.x.raw[lane] = frame.third.x;
  faces.frame.third.y.raw[lane] = frame.third.y;
}

}  // namespace

FaceEnergy::FaceEnergy(const Model& model, int cloth) : model_(model) {
  for (const Triangle& triangle : model.mesh.triangles) {
    if (!is_of_cloth(model, triangle, cloth) || !model.mesh.touches(triangle.vertices) ||
        model.is_rigid(triangle))
      continue;
    const int lane = static_cast<int>(triangles_.size() % Lanes::width);
    triangles_.push_back(static_cast<LocalIndex>(&triangle - model.mesh.triangles.data()));
    Faces& faces = lane == 0 ? batches_.emplace_back() : batches_.back();
    set_frame(triangles_.size() - 1, model.step_end);
    if (shrink_of(model, triangle) != nullptr) shrinking_.push_back(triangles_.size() - 1);
    faces.area.raw[lane] = triangle.rest_area();
    faces.counted.raw[lane] = model.mesh.counts(triangle) ? 1 : 0;
  }
  batches_.shrink_to_fit();
  narrow({});
}

void FaceEnergy::set_frame(std::size_t k, double time, double enlargement) {
  const Triangle& triangle = model_.mesh.triangles[triangles_[k]];
  RestFrame frame = rest_frame(model_, triangle, time);
  if (enlargement != 1) frame.turn_to({1 / enlargement, 0});
  const int lane = static_cast<int>(k % Lanes::width),
            end = k + 1 == triangles_.size() ? Lanes::width : lane + 1;
  for (int each = lane; each < end; ++each) put(batches_[k / Lanes::width], each, triangle, frame);
}

void FaceEnergy::begin_step(const StepStart& start) {
  for (const std::size_t k : shrinking_) set_frame(k, start.end_time);
}

void FaceEnergy::declare(HessianPattern& pattern) {
  for (const Faces& faces : batches_) {
    for (int lane = 0; lane < Lanes::width; ++lane)
      pattern.blocks.add(
          std::array{faces.corners[0][lane], faces.corners[1][lane], faces.corners[2][lane]});
  }
}

void FaceEnergy::locate(const Linearization& storage) {
  for (Faces& faces : batches_) {
    for (int k = 0; k < 3; ++k) {
      for (int lane = 0; lane < Lanes::width; ++lane) {
        const LocalIndex a = faces.corners[k][lane], b = faces.corners[(k + 1) % 3][lane];
        faces.slots[k][lane] = storage.elastic.slot(a, a);
        faces.slots[3 + k][lane] = storage.elastic.slot(std::min(a, b), std::max(a, b));
      }
    }
  }
}

void FaceEnergy::add_active(const Faces& faces, const Lanes& terms, Sum& sum) const {
  for (int lane = 0; lane < Lanes::width; ++lane) {
    if (is_active(faces, lane)) sum += terms[lane];
  }
}

void FaceEnergy::narrow(const ActiveSet& active) {
  active_ = active;
  using Corners = std::array<LocalIndex, 3 * Lanes::width>;
  incidence_.select(
      active, batches_.size(),
      [&](std::size_t b) { return std::bit_cast<Corners>(batches_[b].corners); }, active_list_);
}

void FaceEnergy::append_lanes(const Faces& faces, const std::array<Mat3Lanes, 3>& slopes,
                              const Vec3Lanes& stress, const Mat3Lanes& stiffness,
                              std::vector<Constraint>& list) {
  for (int lane = 0; lane < Lanes::width; ++lane) {
    const auto matrix = [lane](const Mat3Lanes& m) {
      return Mat3{{in_lane(m[0], lane), in_lane(m[1], lane), in_lane(m[2], lane)}};
    };
    // Spare lanes have no stiffness, nor has a triangle that is far from its strain limit.
    if (stiffness[0].x[lane] == 0) continue;
    list.push_back({3,
                    {faces.corners[0][lane], faces.corners[1][lane], faces.corners[2][lane]},
                    {matrix(slopes[0]), matrix(slopes[1]), matrix(slopes[2])},
                    in_lane(stress, lane),
                    matrix(stiffness)});
  }
}

/// Adds a triangle at a time, so that sums keep the order of ids.
[[gnu::flatten]] void FaceEnergy::scatter(const Faces& faces,
                                          const std::array<Vec3Lanes, 3>& gradient,
                                          Linearization& sum) {
  for (int lane = 0; lane < Lanes::width; ++lane) {
    for (int k = 0; k < 3; ++k)
      sum.add_gradient(faces.corners[k][lane], in_lane(gradient[k], lane));
  }
}

[[gnu::flatten]] void FaceEnergy::scatter(const Faces& faces,
                                          const std::array<Vec3Lanes, 3>& gradient,
                                          const std::array<Mat3Lanes, 3>& sides,
                                          Linearization& sum) {
  std::array<FlatBlocks, 6> blocks;
  const bool has_sides = sum.wanted == Wanted::hessian;
  for (int k = 0; k < 3; ++k) {
    const Mat3Lanes &side = sides[k], turned = transpose(side);
    // Each row of blocks sums to zero.
    flatten(Mat3Lanes{} - side - transpose(sides[(k + 2) % 3]), blocks[k]);
    if (!has_sides) continue;
    const Lanes::Mask upper = as_numbers(faces.corners[k]) < as_numbers(faces.corners[(k + 1) % 3]);
    flatten({{choose(upper, side[0], turned[0]), choose(upper, side[1], turned[1]),
              choose(upper, side[2], turned[2])}},
            blocks[3 + k]);
  }
  Mat3* const matrix = &sum.elastic[0];
  for (int lane = 0; lane < Lanes::width; ++lane) {
    for (int k = 0; k < 3; ++k)
      sum.add_gradient(faces.corners[k][lane], in_lane(gradient[k], lane));
    for (int k = 0; k < 3; ++k) blocks[k][lane].add_to(matrix[faces.slots[k][lane]]);
    for (int k = 3; k < 6 && has_sides; ++k) blocks[k][lane].add_to(matrix[faces.slots[k][lane]]);
  }
}

}  // namespace weft
