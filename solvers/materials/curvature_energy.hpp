#pragma once

#include "framework/algebra/stencil.hpp"
#include "framework/interfaces/projection.hpp"
#include "framework/model/rest_hinge.hpp"
#include "solvers/materials/bend_history.hpp"
#include "solvers/materials/edge_normals.hpp"
#include "solvers/materials/flat_bending.hpp"
#include "solvers/materials/plate.hpp"
#include "solvers/materials/shared_hinges.hpp"
#include "solvers/materials/simple_material.hpp"

namespace weft {

/// How the normal at the middle of an inner edge is found.
enum class MidNormal {
  /// It divides its hinge's angle by the triangles' areas.
  averaged,
  /// It turns further from there, by an unknown of the linear system.
  solved,
  /// It turns further as `EdgeNormals` finds, between Newton's iterations.
  relaxed
};

/// Bending from a constant curvature in each triangle, which follows from the normals at the
/// middles of its sides. At the rim such a normal is free. The Hessian is Gauss-Newton's, or
/// `FlatBending` where that will do.
template <MidNormal Normal>
class CurvatureEnergy final : public Energy, public BatchedConstraints {
  static constexpr bool with_edges = Normal == MidNormal::solved,
                        is_relaxed = Normal == MidNormal::relaxed;
  static constexpr int edge_count = with_edges ? 3 : 0, size = 6 + edge_count;

  struct Patch {
    SharedHinges::Uses hinges;
    /// The upper half of `stiffness`: its diagonal, and the entry that lacks each row and column.
    Vec3 diagonal, across;
    std::array<double, edge_count> gains{};
    std::array<LocalIndex, edge_count> edges{};
    bool counted = false;
    LocalIndex triangle = no_index;

    /// The stiffness on the three bends. Each is a hinge's angle, plus a gain times the side's
    /// unknown.
    Mat3 stiffness() const {
      return {{{{diagonal.x, across.z, across.y},
                {across.z, diagonal.y, across.x},
                {across.y, across.x, diagonal.z}}}};
    }
  };

  auto bends() {
    return [this](std::span<const Vec3> x, auto&& visit) {
      hinges_.measure(x);
      for (const std::int32_t e : active_list_) {
        const Patch& patch = patches_[e];
        Vec3 bend{hinges_.bend(patch.hinges[0]), hinges_.bend(patch.hinges[1]),
                  hinges_.bend(patch.hinges[2])};
        for (int k = 0; k < edge_count; ++k) {
          if (patch.edges[k] != no_index) bend[k] += patch.gains[k] * x[patch.edges[k]].x;
        }
        if constexpr (is_relaxed) bend += normals_->bends(e);
        visit(e, bend, patch.stiffness());
      }
    };
  }

 public:
  CurvatureEnergy(const Model& model, int cloth)
      : model_(model),
        cloth_number_(cloth),
        cloth_(model.scene.cloths[cloth]),
        hinges_(model),
        history_(model, cloth) {
    if constexpr (is_relaxed) normals_.emplace(model);
    for (LocalIndex t = 0; t < std::ssize(model.mesh.triangles); ++t) {
      const Triangle& triangle = model.mesh.triangles[t];
      if (is_of_cloth(model, triangle, cloth) && !model.is_rigid(triangle) &&
          model.mesh.touches(stencil_of(t)))
        add_patch(t);
    }
    patches_.shrink_to_fit();
    hinges_.finish();
    narrow({});
  }

  std::string name() const override { return "bending"; }

  void declare(HessianPattern& pattern) override {
    flat_.reset();
    if (!with_edges && FlatBending::suits(cloth_.fabric, pattern.step)) {
      flat_.emplace(cloth_.fabric, pattern);
      for_each_side([&](const RestHinge& hinge, double) { flat_->declare(hinge, pattern); });
    } else {
      for (const Patch& patch : patches_) pattern.blocks.add(stencil_of(patch.triangle));
    }
  }
  void locate(const Linearization& storage) override {
    if (flat_) {
      flat_->locate(model_, cloth_number_, storage);
      for_each_side(
          [&](const RestHinge& hinge, double stiffness) { flat_->add(hinge, stiffness, storage); });
      return;
    }
    stencils_.resize(patches_.size());
    for (std::size_t e = 0; e < patches_.size(); ++e) {
      stencils_[e].vertices = stencil_of(patches_[e].triangle);
      stencils_[e].locate(storage.elastic);
    }
  }
  void narrow(const ActiveSet& active) override {
    is_whole_ = active.is_whole;
    hinges_.narrow(active, patches_, active_list_);
  }

  void begin_step(const StepStart& start) override {
    if constexpr (is_relaxed) normals_->recall(start.state);
    history_.begin_step(start, bends());
    // An integrator that takes small steps begins each, but neither refreshes nor ends them.
    if (refresh(start.state.x)) normals_->store(start.state);
  }
  bool refresh(std::span<const Vec3> x) override {
    if (!is_relaxed || !is_whole_) return false;
    moments_.resize(patches_.size());
    bends()(x, [&](std::size_t e, const Vec3& bend, const Mat3& stiffness) {
      moments_[e] = history_.moment(e, bend, stiffness);
    });
    normals_->relax(moments_, history_.gain());
    return true;
  }
  void end_step(State& state) override {
    if constexpr (is_relaxed) normals_->store(state);
    history_.end_step(state, bends());
  }

  void add_value(std::span<const Vec3> x, Sum& sum) override {
    bends()(x, [&](std::size_t e, const Vec3& bend, const Mat3& stiffness) {
      if (patches_[e].counted) sum += history_.energy(e, bend, stiffness);
    });
  }

  void linearize(std::span<const Vec3> x, Linearization& sum) override {
    gains_.resize(flat_ ? 0 : patches_.size());
    bends()(x, [&](std::size_t e, const Vec3& bend, const Mat3& stiffness) {
      const Patch& patch = patches_[e];
      const Vec3 moment = history_.moment(e, bend, stiffness);
      if (!flat_) gains_[e] = history_.gain(e, bend);
      for (int k = 0; k < 3; ++k) hinges_.add_moment(patch.hinges[k], moment[k]);
      for (int k = 0; k < edge_count; ++k)
        sum.add_gradient(patch.edges[k], {patch.gains[k] * moment[k], 0, 0});
    });
    hinges_.add_gradient(x, sum);
    if (sum.wanted == Wanted::gradient) return;
    if (flat_) {
      flat_->add_to(sum, history_.gain());
    } else {
      for (const std::int32_t e : active_list_)
        add_hessian(patches_[e], stencils_[e], gains_[e], x, sum);
    }
  }

  void count_constraints(std::span<const Vec3> /*x*/, std::span<double> counts) override {
    hinges_.count(counts);
  }
  /// Each hinge is a constraint with its true moment, and with a stiffness that bounds those of its
  /// triangles. Any unknowns on edges are held still.
  void project(std::span<const Vec3> x, Projection& projection) override {
    hinges_.clear_stiffnesses();
    bends()(x, [&](std::size_t e, const Vec3& bend, const Mat3& stiffness) {
      const Vec3 moment = history_.moment(e, bend, stiffness);
      const double gain = history_.gain(e, bend);
      for (int k = 0; k < 3; ++k) {
        hinges_.add_moment(patches_[e].hinges[k], moment[k]);
        hinges_.add_stiffness(patches_[e].hinges[k],
                              gain * dot(max(stiffness[k], -stiffness[k]), Vec3{1, 1, 1}));
      }
    });
    hinges_.project(x, projection);
  }

 private:
  /// Calls `visit(hinge, stiffness)` for each side of each patch, as if its other sides did not
  /// bend.
  template <class Visit>
  void for_each_side(Visit&& visit) const {
    for (const Patch& patch : patches_) {
      for (int k = 0; k < 3; ++k) {
        if (const auto hinge = rest_hinge(model_, model_.mesh.triangles[patch.triangle], k))
          visit(*hinge, patch.diagonal[k]);
      }
    }
  }

  /// The corners, the vertex across each side, and then each side's unknown.
  std::array<LocalIndex, size> stencil_of(LocalIndex t) const {
    const Triangle& triangle = model_.mesh.triangles[t];
    std::array<LocalIndex, size> vertices{};
    for (int k = 0; k < 3; ++k) {
      vertices[k] = triangle.vertices[k];
      vertices[3 + k] = vertex_across(model_.mesh, triangle, k);
      if constexpr (with_edges) vertices[6 + k] = triangle.edges[k];
    }
    return vertices;
  }

  /// By vertex of the stencil `v`, with a row for each bend.
  static std::array<Mat3, size> slopes_of(const Patch& patch, const std::array<LocalIndex, size>& v,
                                          std::span<const Vec3> x) {
    std::array<Mat3, size> slope{};
    for (int k = 0; k < 3; ++k) {
      if (v[3 + k] == no_index) continue;
      const int next = (k + 1) % 3, last = (k + 2) % 3;
      const std::array<Vec3, 4> g = hinge_gradient(x[v[k]], x[v[next]], x[v[last]], x[v[3 + k]]);
      slope[k][k] = g[0];
      slope[next][k] = g[1];
      slope[last][k] = g[2];
      slope[3 + k][k] = g[3];
      if constexpr (with_edges) slope[6 + k][k].x = patch.gains[k];
    }
    return slope;
  }

  [[gnu::flatten]] void add_hessian(const Patch& patch, const Stencil<size>& stencil, double gain,
                                    std::span<const Vec3> x, Linearization& sum) const {
    const std::array<Mat3, size> slope = slopes_of(patch, stencil.vertices, x);
    std::array<Mat3, size> moment_slope;
    const Mat3 tangent = gain * patch.stiffness();
    for (int i = 0; i < size; ++i) moment_slope[i] = tangent * slope[i];
    stencil.add_to(sum, [&](int i, int j) { return transpose(slope[i]) * moment_slope[j]; });
  }

  void add_patch(LocalIndex t) {
    const Triangle& triangle = model_.mesh.triangles[t];
    Patch patch{.hinges = {},
                .diagonal = {},
                .across = {},
                .counted = model_.mesh.counts(triangle),
                .triangle = t};
    if constexpr (with_edges) patch.edges = triangle.edges;
    Mat3 share;
    Vec3 gains;
    for (int k = 0; k < 3; ++k) {
      patch.hinges[k] = hinges_.add(t, k);
      const std::optional<RestHinge> side = rest_hinge(model_, triangle, k);
      if (!side) continue;
      share[k][k] = triangle.rest_area() / side->area;
      // The turn is an angle times a length, so that one tolerance serves it and the vertices. What
      // it gives to the lower triangle, it takes from the higher.
      const double gain = (triangle.neighbours[k] > t ? 1 : -patch.hinges[k].sign) /
                          (share[k][k] * std::sqrt(side->area));
      if constexpr (with_edges) patch.gains[k] = gain;
      if (const Triangle& across = model_.mesh.triangles[triangle.neighbours[k]];
          is_of_cloth(model_, across, cloth_number_) && !model_.is_rigid(across))
        gains[k] = gain;
    }
    const auto stiffness_of = [&](const Fabric& fabric) {
      Mat3 plate = plate_stiffness(triangle, cloth_.grain, fabric);
      for (int k = 0; k < 3; ++k) {
        if (share[k][k] == 0) plate = with_free_side(plate, k);
      }
      return share * plate * share;
    };
    const Mat3 stiffness = stiffness_of(cloth_.fabric);
    patch.diagonal = {stiffness[0].x, stiffness[1].y, stiffness[2].z};
    patch.across = {stiffness[1].z, stiffness[0].z, stiffness[0].y};
    if constexpr (is_relaxed) normals_->add(t, gains, patch.stiffness());
    patches_.push_back(patch);
    history_.add(t, 0, triangle.rest_area(), stiffness_of);
  }

  const Model& model_;
  int cloth_number_;
  const ClothSpec& cloth_;
  std::vector<Patch> patches_;
  std::vector<std::int32_t> active_list_;
  SharedHinges hinges_;
  BendHistory<Vec3> history_;
  std::optional<EdgeNormals> normals_;
  std::vector<Vec3> moments_;
  std::vector<double> gains_;
  bool is_whole_ = true;
  /// One of these gives the Hessian.
  std::optional<FlatBending> flat_;
  std::vector<Stencil<size>> stencils_;
};

}  // namespace weft
