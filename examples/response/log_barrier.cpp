// A whole contact response: the logarithmic barrier of Li et al. (2020), with a fixed stiffness.

#include "framework/algebra/log_barrier.hpp"

#include "collision/responses/pair_response.hpp"

namespace weft {
namespace {

class LogBarrier final : public PairResponse {
 public:
  struct Options {
    double stiffness = 10;
  };
  static void declare(Schema<Options>& schema) {
    schema.add("stiffness", &Options::stiffness, above(0), "",
               "Factor on a stiffness that follows the fabric and the step.");
  }
  explicit LogBarrier(Options options) : options_(options) {}

 private:
  Curve law(const Contact& contact) const override {
    const double stiffness = options_.stiffness * usual_stiffness(contact);
    const auto [value, slope, curvature] = log_barrier(contact.gap(), contact.range.distance);
    return {stiffness * value, stiffness * slope, stiffness * curvature};
  }

  Options options_;
};

const Registration<Response, LogBarrier> entry{
    "log-barrier", "A logarithmic barrier between every pair of primitives.",
    PairResponse::abilities()};

}  // namespace
}  // namespace weft
