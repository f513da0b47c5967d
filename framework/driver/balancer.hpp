#pragma once

#include <cstdint>
#include <vector>

#include "framework/core/work.hpp"
#include "framework/model/model.hpp"

namespace weft {

/// Follows the work of each vertex, and says when a new partition would pay for itself. Every
/// function is collective.
class Balancer {
 public:
  /// Begins counting into `work`, on a partition that is new. `recent` is what `weights` gave
  /// before, now for the new owners, or empty.
  void start(const Model& model, Work& work, std::vector<double> recent);

  /// Takes in the work of a step, and clears it. Returns the busiest rank's share over the mean.
  double close_step(const Model& model, Work& work, std::int64_t ghosts);

  bool is_due(const Model& model) const;

  /// Of each owned vertex, with the last steps weighing most.
  const std::vector<double>& weights() const { return recent_; }
  /// This rank's work in all steps so far.
  double elastic_work() const { return elastic_work_; }
  double contact_work() const { return contact_work_; }

 private:
  std::vector<double> recent_;
  double elastic_work_ = 0, contact_work_ = 0;
  /// Since the last partition: steps, and the work that a new one would have saved each rank.
  std::int64_t steps_ = 0;
  double wasted_ = 0;
  /// Over all ranks, after the first of those steps.
  double first_ghosts_ = 0;
};

}  // namespace weft
