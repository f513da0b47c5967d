#include "framework/core/registry.hpp"
#include "framework/interfaces/preconditioner.hpp"

namespace weft {
namespace {

class Jacobi final : public Preconditioner {
 public:
  bool prepare(SystemRows& system) override {
    inverses_.clear();
    bool is_definite = true;
    for (const LocalIndex row : system.free_rows()) {
      const Mat3 block = system.diagonal(row);
      is_definite &= block[0].x > 0 && block[0].x * block[1].y > block[0].y * block[1].x &&
                     determinant(block) > 0;
      inverses_.emplace_back(row, inverse(block));
    }
    return !system.model().comm.any(!is_definite);
  }

  bool is_reproducible() const override { return true; }

  void apply(std::span<const Vec3> residual, std::span<Vec3> result) override {
    for (const auto& [row, block] : inverses_) result[row] = block * residual[row];
  }

 private:
  std::vector<std::pair<LocalIndex, Mat3>> inverses_;
};

const Registration<Preconditioner, Jacobi> entry{
    "jacobi", "Inverts each vertex's own 3 x 3 block. It needs more iterations than ssor."};

}  // namespace
}  // namespace weft
