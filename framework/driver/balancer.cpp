#include "framework/driver/balancer.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace weft {
namespace {

// The weight of the work so far, after one more step.
constexpr double memory = 0.7;
// A new partition is seldom better than this, by the time that it is used.
constexpr double usual_imbalance = 1.04;
// What moving costs each rank, in the units of `Work`: for each vertex, and in any case.
constexpr double cost_of_vertex = 12e3, least_cost = 1e6;
// Layers that slide apart bring ghosts, evenly or not. Growth beyond this counts as waste.
constexpr double usual_ghost_growth = 1.25;

}  // namespace

void Balancer::start(const Model& model, Work& work, std::vector<double> recent) {
  const std::size_t count = model.comm.size() > 1 ? model.owned_count() : 0;
  work.elastic.assign(count, 0);
  work.contact.assign(count, 0);
  recent_ = std::move(recent);
  recent_.resize(count);
  steps_ = 0;
  wasted_ = 0;
}

double Balancer::close_step(const Model& model, Work& work, std::int64_t ghosts) {
  if (model.comm.size() == 1) return 1;
  const double elastic = std::accumulate(work.elastic.begin(), work.elastic.end(), 0.0),
               contact = std::accumulate(work.contact.begin(), work.contact.end(), 0.0);
  elastic_work_ += elastic;
  contact_work_ += contact;
  for (std::size_t v = 0; v < recent_.size(); ++v)
    recent_[v] =
        memory * recent_[v] + std::exchange(work.elastic[v], 0) + std::exchange(work.contact[v], 0);

  std::array sums{elastic + contact, std::accumulate(recent_.begin(), recent_.end(), 0.0),
                  static_cast<double>(ghosts)};
  std::array most{sums[0], sums[1]};
  model.comm.sum_each(sums);
  model.comm.max_each(most);
  if (steps_++ == 0) first_ghosts_ = sums[2];
  if (sums[0] == 0) return 1;
  const double ranks = model.comm.size(), lasting = ranks * most[1] / sums[1];
  const double more_ghosts = (sums[2] - usual_ghost_growth * first_ghosts_) /
                             (sums[2] + static_cast<double>(model.mesh_vertex_count));
  wasted_ +=
      sums[0] / ranks * (std::max(0.0, lasting - usual_imbalance) + std::max(0.0, more_ghosts));
  return ranks * most[0] / sums[0];
}

bool Balancer::is_due(const Model& model) const {
  const ParallelSpec& parallel = model.scene.parallel;
  if (!parallel.rebalance || model.comm.size() == 1) return false;
  if (parallel.rebalance_every > 0) return steps_ >= parallel.rebalance_every;
  return wasted_ > least_cost + cost_of_vertex * static_cast<double>(model.mesh_vertex_count) /
                                    model.comm.size();
}

}  // namespace weft
