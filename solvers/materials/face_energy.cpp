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

/// Returns the numbers of a triangle's corners, in order of colour if there are colours.
std::array<int, 3> corner_order(const Model& model, const Triangle& triangle) {
  std::array order{0, 1, 2};
  if (model.colouring.count > 0)
    std::ranges::sort(order, {},
                      [&](int k) { return model.colouring.colours[triangle.vertices[k]]; });
  return order;
}

void put(Faces& faces, int lane, const Triangle& triangle, const std::array<int, 3>& order,
         const RestFrame& frame) {
  for (int k = 0; k < 3; ++k) faces.corners[k][lane] = triangle.vertices[order[k]];
  const std::array<Vec2, 3> shapes = frame.gradients();
  faces.frame.second.x.raw[lane] = shapes[order[1]].x;
  faces.frame.second.y.raw[lane] = shapes[order[1]].y;
  faces.frame.third.x.raw[lane] = shapes[order[2]].x;
  faces.frame.third.y.raw[lane] = shapes[order[2]].y;
}

void sort_by_colours(const Model& model, std::vector<LocalIndex>& triangles) {
  // They are sorted within runs of this many ids, whose vertices then stay in the cache.
  constexpr TriangleId run_length = 4096;
  std::vector<std::pair<std::array<TriangleId, 4>, LocalIndex>> keyed;
  for (const LocalIndex t : triangles) {
    const Triangle& triangle = model.mesh.triangles[t];
    const auto [a, b, c] = corner_order(model, triangle);
    const auto colour = [&](int k) { return model.colouring.colours[triangle.vertices[k]]; };
    keyed.push_back({{triangle.id / run_length, colour(a), colour(b), colour(c)}, t});
  }
  std::ranges::sort(keyed);
  std::ranges::transform(keyed, triangles.begin(), [](const auto& each) { return each.second; });
}

}  // namespace

FaceEnergy::FaceEnergy(const Model& model, int cloth) : model_(model) {
  for (const Triangle& triangle : model.mesh.triangles) {
    if (is_of_cloth(model, triangle, cloth) && model.mesh.touches(triangle.vertices) &&
        !model.is_rigid(triangle))
      triangles_.push_back(static_cast<LocalIndex>(&triangle - model.mesh.triangles.data()));
  }
  if (model.colouring.count > 0) sort_by_colours(model, triangles_);
  batches_.resize((triangles_.size() + Lanes::width - 1) / Lanes::width);
  for (std::size_t k = 0; k < triangles_.size(); ++k) {
    const Triangle& triangle = model.mesh.triangles[triangles_[k]];
    set_frame(k, model.step_end);
    if (shrink_of(model, triangle) != nullptr) shrinking_.push_back(k);
    Faces& faces = batches_[k / Lanes::width];
    faces.area.raw[k % Lanes::width] = triangle.rest_area();
    faces.counted.raw[k % Lanes::width] = model.mesh.counts(triangle) ? 1 : 0;
  }
  if (model.colouring.count > 0) list_colours();
  narrow({});
}

void FaceEnergy::list_colours() {
  of_colour_.resize(model_.colouring.count);
  coloured_.resize(batches_.size());
  for (std::int32_t b = 0; b < std::ssize(batches_); ++b) {
    for (int k = 0; k < 3; ++k) {
      for (int lane = 0; lane < Lanes::width; ++lane) {
        const LocalIndex v = batches_[b].corners[k][lane];
        const int colour =
            batches_[b].area[lane] > 0 && model_.mesh.owns(v) ? model_.colouring.colours[v] : -1;
        coloured_[b].colours[k][lane] = static_cast<std::int16_t>(colour);
        if (colour < 0) continue;
        coloured_[b].rows[k][lane] = model_.colouring.rows[v];
        if (of_colour_[colour].empty() || of_colour_[colour].back() != b)
          of_colour_[colour].push_back(b);
      }
    }
  }
}

void FaceEnergy::linearize_colour(int colour, std::span<const Vec3> x, Linearization& sum) {
  colour_ = colour;
  active_list_.swap(of_colour_[colour]);
  linearize(x, sum);
  active_list_.swap(of_colour_[colour]);
  colour_ = -1;
}

void FaceEnergy::set_frame(std::size_t k, double time, double enlargement) {
  const Triangle& triangle = model_.mesh.triangles[triangles_[k]];
  RestFrame frame = rest_frame(model_, triangle, time);
  if (enlargement != 1) frame.turn_to({1 / enlargement, 0});
  const int lane = static_cast<int>(k % Lanes::width),
            end = k + 1 == triangles_.size() ? Lanes::width : lane + 1;
  for (int each = lane; each < end; ++each)
    put(batches_[k / Lanes::width], each, triangle, corner_order(model_, triangle), frame);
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

void FaceEnergy::count_constraints(std::span<const Vec3> /*x*/, std::span<double> counts) {
  for_each_batch([&](const Faces& faces) { count(faces, faces.area > 0, counts); });
}

void FaceEnergy::count(const Faces& faces, Lanes::Mask acts, std::span<double> counts) {
  for (int lane = 0; lane < Lanes::width; ++lane) {
    if (acts[lane] == 0) continue;
    for (const IndexLanes& corner : faces.corners) ++counts[corner[lane]];
  }
}

[[gnu::flatten]] void FaceEnergy::scatter_colour(const ColouredCorners& coloured, unsigned corners,
                                                 const std::array<Vec3Lanes, 3>& gradient,
                                                 const std::array<Mat3Lanes, 3>& blocks,
                                                 Linearization& sum) const {
  std::array<FlatBlocks, 3> flat;
  for_each_bit(corners, [&](int k) { flatten(blocks[k], flat[k]); });
  for (int lane = 0; lane < Lanes::width; ++lane) {
    for_each_bit(corners, [&](int k) {
      if (coloured.colours[k][lane] != colour_) return;
      const LocalIndex row = coloured.rows[k][lane];
      sum.gradient[row] += in_lane(gradient[k], lane);
      flat[k][lane].add_to(sum.elastic.diagonal(row));
    });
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
