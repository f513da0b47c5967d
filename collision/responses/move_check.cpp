#include "collision/responses/move_check.hpp"

#include <tuple>

#include "framework/parallel/long_phase.hpp"

namespace weft {
namespace {

// A gap this small, over the contact distance, is taken as closed.
constexpr double closed_share = 1e-7;
constexpr int most_restarts = 100;

}  // namespace

void sort_by_ids(const Surface& surface, std::vector<Hit>& hits) {
  std::ranges::sort(hits, {}, [&](const Hit& hit) {
    const auto id = [&](int k) { return surface[hit.pair.vertices[k]].vertex.id; };
    return std::tuple(id(0), id(1), id(2), id(3), hit.pair.kind);
  });
}

std::vector<Hit> first_hits(const Surface& surface, std::span<const Hit> hits) {
  const Model& model = surface.model();
  std::vector<double> first(model.vertex_count(), -1);
  std::fill_n(first.begin(), model.owned_count(), 1);
  for (const auto& [pair, time] : hits) {
    for (const LocalIndex v : pair.vertices) {
      if (v < model.owned_count()) first[v] = std::min(first[v], time);
    }
  }
  surface.spread(first);
  std::vector<Hit> kept;
  std::ranges::copy_if(hits, std::back_inserter(kept), [&](const Hit& hit) {
    return std::ranges::any_of(hit.pair.vertices,
                               [&](LocalIndex v) { return first[v] == hit.time; });
  });
  return kept;
}

std::vector<Hit>& MoveCheck::find_hits(std::span<const Vec3> x, std::span<const Vec3> move) {
  const NearList near = context_.pairs.along(x, move, 2 * least_share);
  const auto timer = context_.profile.time(Phase::ccd);
  hits_ = std::vector<Hit>();  // frees the memory of a violent move's many hits
  is_jammed_ = false;
  until_stopped([&] {
    for (std::size_t first = 0; first < near.size(); first += batch_size) {
      abandon_if_asked();
      check({near.candidates,
             near.numbers.subspan(first, std::min(batch_size, near.size() - first))});
    }
  });
  std::array worst{-1.0, is_jammed_ ? 1.0 : 0.0};
  for (const Hit& hit : hits_) worst[0] = std::max(worst[0], -hit.time);
  stop_or_max_each(context_.model.comm, worst);
  safe_share_ = -worst[0];
  is_jammed_ = worst[1] > 0;
  return hits_;
}

void MoveCheck::check(const NearList& batch) {
  const NearPairs& pairs = context_.pairs;
  std::size_t count = 0;
  for (std::size_t k = 0; k < batch.size(); ++k) {
    const ContactPair& pair = batch[k];
    const PairPoints x = pair.points(pairs.x()), move = pair.points(pairs.move());
    const PairRange range = range_of(pairs.surface(), pair);
    const Vec3 separation = closest(pair.kind, x).separation;
    const double distance = norm(separation),
                 gap = std::min(distance - range.offset, range.distance);
    const double least = range.offset + least_share * gap;
    if (pair.kind == PairKind::point_plane) {
      const auto [start, rate] = height_bound(x, move);
      if (start + rate >= least) continue;
      hits_.push_back({pair, (least - start) / rate});
    } else {
      if (lead(pair.kind, moved(x, move, 1), separation) > least * distance &&
          lead(pair.kind, x, separation) > least * distance)
        continue;
      asked_[count] = &pair;
      queries_[count++] = {pair.kind, x, move, least, least + least_share * gap};
    }
    is_jammed_ |= gap < closed_share * range.distance;
  }
  context_.ccd.safe_times(std::span(queries_).first(count), times_);
  for (std::size_t k = 0; k < count; ++k) {
    if (const double time = go_on_until_near(*asked_[k], queries_[k], times_[k]); time < 1)
      hits_.push_back({*asked_[k], time});
  }
}

/// A CCD may give up on a pair that never comes near. Whether such a pair is asked about at all
/// depends on the partition, so it must not stop the move.
double MoveCheck::go_on_until_near(const ContactPair& pair, const CcdQuery& whole,
                                   double time) const {
  for (int restart = 0; restart < most_restarts && time < 1; ++restart) {
    const PairRange range = range_of(context_.pairs.surface(), pair);
    CcdQuery rest = whole;
    rest.x = moved(whole.x, whole.move, time);
    if (norm(closest(pair.kind, rest.x).separation) <=
        range.offset + 2 * least_share * range.distance)
      break;
    for (Vec3& move : rest.move) move = (1 - time) * move;
    abandon_if_asked();
    double share = 0;
    context_.ccd.safe_times({&rest, 1}, {&share, 1});
    time = share == 1 ? 1 : time + share * (1 - time);
  }
  return time;
}

}  // namespace weft
