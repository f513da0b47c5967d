#pragma once

#include <algorithm>

#include "framework/geometry/place.hpp"

namespace weft {

/// Lists the coarse triangles that hold a place: one, or more if it is on an edge or at a vertex.
class Holders {
 public:
  explicit Holders(const Mesh& mesh) : triangles_(mesh.triangles), fans_(mesh.points.size()) {
    for (std::int32_t t = 0; t < std::ssize(triangles_); ++t) {
      for (const VertexId v : triangles_[t]) fans_[v].push_back(t);
    }
  }

  const std::vector<std::int32_t>& of(const Place& place) {
    const auto& corners = triangles_[place.triangle];
    const auto is_used = [&](int k) { return place.weights[k] > 1e-9; };
    found_.clear();
    std::ranges::copy_if(fans_[corners[is_used(0) ? 0 : (is_used(1) ? 1 : 2)]],
                         std::back_inserter(found_), [&](std::int32_t t) {
                           return std::ranges::all_of(std::array{0, 1, 2}, [&](int k) {
                             return !is_used(k) ||
                                    std::ranges::count(triangles_[t], corners[k]) > 0;
                           });
                         });
    return found_;
  }

 private:
  Triangles triangles_;
  std::vector<std::vector<std::int32_t>> fans_;
  std::vector<std::int32_t> found_;
};

}  // namespace weft
