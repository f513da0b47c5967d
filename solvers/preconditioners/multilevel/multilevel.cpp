#include "framework/core/registry.hpp"
#include "solvers/preconditioners/multilevel/coarse_level.hpp"
#include "solvers/preconditioners/ssor.hpp"

namespace weft {
namespace {

/// SSOR on the vertices, plus a V-cycle over aggregates of them, each with its six rigid motions.
class Multilevel final : public Preconditioner {
 public:
  bool prepare(SystemRows& system) override {
    if (!smoother_.prepare(system)) return false;
    system_ = &system;
    if (!mirrored_) mirrored_.emplace(system);
    const Model& model = system.model();
    std::vector<LevelNode> nodes(system.column_count());
    for (const LocalIndex v : system.free_rows()) {
      // No rigid motion changes an extra unknown.
      if (v < model.owned_vertex_count())
        nodes[v] = {model.mesh.vertices[v].id, system.positions()[v], {model.comm.rank(), v}};
    }
    system.halo().update(nodes);
    const auto for_each_entry = [&](LocalIndex row, const LevelView::Visit& visit) {
      visit(row, {system.diagonal(row)});
      mirrored_->for_each_entry(system, row, [&](LocalIndex column, const auto& entry) {
        visit(column, {as_block(entry)});
      });
    };
    coarse_.emplace(
        LevelView{model.comm, nodes, model.owned_count(), system.halo(), for_each_entry},
        model.mesh_vertex_count);
    return true;
  }

  bool is_reproducible() const override { return true; }

  void apply(std::span<const Vec3> residual, std::span<Vec3> result) override {
    smoother_.apply(residual, result);
    values_.assign(residual.size(), {});
    for (const LocalIndex v : system_->free_rows()) values_[v].shift = residual[v];
    coarse_->correct(values_);
    for (const LocalIndex v : system_->free_rows()) result[v] += values_[v].shift;
  }

 private:
  static Mat3 as_block(const Mat3& block) { return block; }
  static Mat3 as_block(double scalar) { return Mat3::identity(scalar); }

  Ssor smoother_;
  const SystemRows* system_ = nullptr;
  std::optional<MirroredRows> mirrored_;
  std::optional<CoarseLevel> coarse_;
  std::vector<Screw> values_;
};

const Registration<Preconditioner, Multilevel> entry{
    "multilevel",
    "Adds to ssor the rigid motions of ever larger patches, which may span layers that touch. It "
    "needs far fewer iterations on fine, stiff cloth, but each costs several times as much."};

}  // namespace
}  // namespace weft
