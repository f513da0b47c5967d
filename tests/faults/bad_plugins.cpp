#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "framework/core/registry.hpp"
#include "framework/interfaces/ccd.hpp"
#include "framework/interfaces/detector.hpp"
#include "framework/interfaces/energy.hpp"

namespace weft {
namespace {

/// Forgets the obstacles and the other ranks.
class Selfish final : public Detector {
 public:
  void find(const ElementGroups& groups, const PairSink& sink) override {
    make_plugin<Detector>("brute")->find(
        groups, [&](const ElementGroup& other, std::span<const ElementPair> pairs) {
          if (&other == &groups.own) sink(other, pairs);
        });
  }
};

class Crashing final : public Detector {
 public:
  void find(const ElementGroups& /*groups*/, const PairSink& /*sink*/) override { std::_Exit(9); }
};

class Throwing final : public Ccd {
 public:
  void safe_times(std::span<const CcdQuery> /*queries*/,
                  std::span<double> /*times*/) const override {
    throw std::logic_error("a plugin's bug");
  }
};

/// Looks at the end of the move alone.
class Discrete final : public Ccd {
 public:
  void safe_times(std::span<const CcdQuery> queries, std::span<double> times) const override {
    std::ranges::transform(queries, times.begin(), [](const CcdQuery& query) {
      return norm(closest(query.kind, moved(query.x, query.move, 1)).separation) > query.least
                 ? 1.0
                 : 0.0;
    });
  }
};

/// Its force is not its energy's gradient, and resists a shift.
class Tether final : public Membrane {
  struct Wrong final : Energy {
    std::string name() const override { return "membrane"; }
    void add_value(std::span<const Vec3> x, Sum& sum) override { sum += x.empty() ? 0 : x[0].x; }
    void linearize(std::span<const Vec3> x, Linearization& sum) override {
      sum.add_gradient(0, x.empty() ? Vec3{} : x[0]);
    }
  };

 public:
  std::unique_ptr<Energy> energy(const Model& /*model*/, int /*cloth*/) const override {
    return std::make_unique<Wrong>();
  }
};

const Registration<Detector, Selfish> selfish{"selfish", ""};
const Registration<Detector, Crashing> crashing{"crashing", ""};
const Registration<Ccd, Discrete> discrete{"discrete", "", {.offers = {Ccd::keeps_distance}}};
const Registration<Ccd, Throwing> throwing{"throwing", "", {.offers = {Ccd::keeps_distance}}};
const Registration<Membrane, Tether> tether{"tether", ""};

}  // namespace
}  // namespace weft
