#include "solvers/integrators/dent_rows.hpp"

#include <algorithm>

namespace weft {
namespace {

constexpr std::uint8_t dent_rings = 2;

}  // namespace

DentRows::DentRows(const Model& model)
    : model_(model), reach_(model.vertex_count()), is_flesh_(model.owned_count()) {
  for (const Triangle& triangle : model.mesh.triangles) {
    if (model.object_of(triangle.vertices[0]).yields()) triangles_.push_back(triangle.vertices);
  }
  for (LocalIndex v = 0; v < model.owned_count(); ++v)
    is_flesh_[v] = model.object_of(v).yields() ? 1 : 0;
}

void DentRows::begin_step(double precision) {
  precision_ = precision;
  std::ranges::fill(reach_, 0);
}

void DentRows::hold_far_rows(SystemRows& rows, std::span<const Vec3> residual) {
  const BlockMatrix& matrix = rows.system().elastic;
  bool is_short = false;
  for (const LocalIndex v : rows.free_rows()) {
    if (is_flesh_[v] == 0 || reach_[v] > dent_rings) continue;
    // The residual of a row that is solved for already says nothing of its neighbours.
    const double limit = precision_ * matrix[matrix.row_start(v)][0].x;
    if (!rows.has_contact(v) && (reach_[v] > 0 || squared_norm(residual[v]) <= limit * limit))
      continue;
    is_short |= reach_[v] < dent_rings;
    reach_[v] = dent_rings + 1;
  }
  if (model_.comm.any(is_short)) spread();
  rows.hold([&](LocalIndex v) { return is_flesh_[v] != 0 && reach_[v] == 0; });
}

void DentRows::spread() {
  model_.mesh.halo.update(reach_);
  for (std::uint8_t level = dent_rings; level > 0; --level) {
    std::uint8_t* const reach = reach_.data();
    for (const auto& corners : triangles_) {
      if (std::max({reach[corners[0]], reach[corners[1]], reach[corners[2]]}) <= level) continue;
      for (const LocalIndex v : corners) reach[v] = std::max(reach[v], level);
    }
    model_.mesh.halo.update(reach_);
  }
}

}  // namespace weft
