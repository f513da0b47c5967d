#include "framework/core/registry.hpp"
#include "framework/interfaces/response.hpp"

namespace weft {
namespace {

class None final : public Response {
 public:
  void attach(const CollisionContext& context) override {
    owned_count_ = context.model.owned_count();
  }
  bool needs_clean_start() const override { return false; }
  bool lets_bodies_yield() const override { return false; }
  VertexField forces(const State& /*state*/) override { return VertexField(owned_count_); }

  bool add_obstacle_forces(const State& /*state*/, ObstacleForces& /*sums*/) override {
    return true;
  }
  std::vector<double> pressing(const State& /*state*/) override {
    return std::vector<double>(owned_count_);
  }

 private:
  LocalIndex owned_count_ = 0;
};

const Registration<Response, None> entry{
    "none", "Lets surfaces pass through each other, and does not check the start."};

}  // namespace
}  // namespace weft
