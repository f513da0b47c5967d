#include "framework/contact/near_pairs.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "framework/contact/candidate_order.hpp"
#include "framework/contact/contact_batch.hpp"
#include "framework/core/refill.hpp"

namespace weft {
namespace {

// A position counts as on a move if it is off by no more than this share of the contact distance.
constexpr double sweep_slack = 0.005;

SearchRange search_range(const CollisionSpec& collision, std::array<double, 2> shares) {
  return {{static_cast<float>(collision.offset + shares[0] * collision.distance),
           static_cast<float>(collision.offset + shares[1] * collision.distance)}};
}

}  // namespace

NearPairs::NearPairs(const Model& model, BroadPhase& detector, Profile& profile,
                     std::unique_ptr<BroadPhase> backup, bool needs_every_pair)
    : model_(model),
      profile_(profile),
      surface_(model),
      cache_(surface_, detector, std::move(backup), needs_every_pair, profile) {
  look_as_far_as({1, 1});
}

void NearPairs::look_as_far_as(std::array<double, 2> shares) {
  surface_.set_margin((std::ranges::max(shares) - 1) * model_.scene.collision.distance / 2);
  cache_.set_range(search_range(model_.scene.collision, shares));
}

void NearPairs::count_missed(std::span<const Vec3> x) {
  if (!cache_.may_miss()) return;
  contacts(x);
  const auto timer = profile_.time(Phase::backup);
  profile_.work.missed_pairs +=
      std::ranges::count_if(cache_.missed(), [&](const Candidate& candidate) {
        const ContactPair& pair = candidate.pair;
        return counts(pair) && norm(closest(pair.kind, pair.points(x_)).separation) <=
                                   range_of(surface_, pair).reach();
      });
}

const std::vector<Contact>& NearPairs::contacts(std::span<const Vec3> x) {
  return ask(contacts_, x, {1, 1});
}

const std::vector<Contact>& NearPairs::nearby(std::span<const Vec3> x,
                                              std::array<double, 2> shares) {
  nearby_shares_ = shares;
  return ask(nearby_, x, shares);
}

bool NearPairs::has_moved(std::span<const Vec3> x) {
  const bool has_answer = contacts_.is_current || nearby_.is_current,
             is_vouched = vouched_ != nullptr && x.data() == vouched_;
  const bool is_new =
      is_vouched
          ? !(has_answer && are_answers_vouched_)
          : model_.comm.any(!has_answer ||
                            (!x.empty() && std::memcmp(x.data(), x_.data(), x.size_bytes()) != 0));
  if (is_new) are_answers_vouched_ = is_vouched;
  return is_new;
}

template <class Visit>
void NearPairs::measure_near(std::array<double, 2> shares, Visit&& visit) {
  const std::span<Candidate> candidates = cache_.candidates();
  std::array<Contact, contacts_per_batch> batch;
  for (std::size_t first = 0; first < near_.size(); first += batch.size()) {
    const std::size_t count = std::min(batch.size(), near_.size() - first);
    for (std::size_t k = 0; k < count; ++k) {
      batch[k].pair = candidates[near_[first + k]].pair;
      batch[k].range = range_of(surface_, batch[k].pair);
    }
    measure_contacts(std::span(batch).first(count), x_);
    for (std::size_t k = 0; k < count; ++k) {
      const auto& [pair, nearest, distance, range] = batch[k];
      const double share = shares[pair.kind == PairKind::edge_edge ? 1 : 0];
      if (pair.kind != PairKind::point_plane && distance > 0)
        candidates[near_[first + k]].point_along(1 / distance * nearest.separation);
      if (distance <= range.offset + share * range.distance) visit(batch[k]);
    }
  }
  constexpr std::size_t stride = 3;
  for (std::size_t k = (contacts_.revision + nearby_.revision) % stride;
       k < near_.size() && profile_.work.is_counted(); k += stride)
    profile_.work.add_contact(candidates[near_[k]].pair.vertices, stride * Work::of_near_pair);
}

const std::vector<Contact>& NearPairs::ask(Answer& answer, std::span<const Vec3> x,
                                           std::array<double, 2> shares) {
  Answer& other = &answer == &contacts_ ? nearby_ : contacts_;
  const bool is_new = has_moved(x);
  if (answer.is_current && !is_new) return answer.contacts;
  const bool other_holds = other.is_current && !is_new;
  find_near(x, {}, shares);
  other.is_current = other_holds;
  const auto timer = profile_.time(Phase::contact);
  sort_by_key(surface_, cache_.candidates(), near_);
  reserve_for_refill(answer.contacts, near_.size());
  answer.contacts.clear();
  measure_near(shares, [&](const Contact& contact) { answer.contacts.push_back(contact); });
  ++answer.revision;
  answer.is_current = true;
  return answer.contacts;
}

void NearPairs::for_each_contact(std::span<const Vec3> x,
                                 const std::function<void(const Contact&)>& visit) {
  if (has_moved(x)) forget_answers();
  if (contacts_.is_current) return void(std::ranges::for_each(contacts_.contacts, visit));
  const bool nearby_holds = nearby_.is_current;
  find_near(x, {}, {1, 1});
  nearby_.is_current = nearby_holds;
  const auto timer = profile_.time(Phase::contact);
  measure_near({1, 1}, visit);
}

bool NearPairs::screen_contacts(std::span<const Vec3> x,
                                const std::function<bool(const Contact&)>& is_enough) {
  bool is_cut_short = false;
  cache_.forget();
  find_near(x, {}, {1, 1}, [&](const ContactPair& pair, std::span<const Vec3> points) {
    const Closest nearest = closest(pair.kind, pair.points(points));
    const Contact contact{pair, nearest, norm(nearest.separation), range_of(surface_, pair)};
    is_cut_short = contact.distance <= contact.range.reach() && is_enough(contact);
    return is_cut_short;
  });
  if (!model_.comm.any(is_cut_short)) return false;
  cache_.forget();
  return true;
}

NearList NearPairs::along(std::span<const Vec3> x, std::span<const Vec3> move, double share) {
  is_on_covered_move_ = false;
  find_near(x, move, {share, share});
  covered_move_ = move.data();
  return {cache_.candidates(), near_};
}

void NearPairs::vouch_for(std::span<const Vec3> x, std::span<const Vec3> move) {
  vouched_ = x.data();
  are_answers_vouched_ = false;
  if (move.data() == nullptr) covered_move_ = nullptr;
  is_on_covered_move_ = covered_move_ != nullptr && move.data() == covered_move_;
}

void NearPairs::narrow(const ActiveSet& active) {
  if (is_whole_ && active.is_whole) return;
  is_whole_ = active.is_whole;
  flags_.assign(active.flags.begin(), active.flags.end());
  if (!is_whole_) surface_.extend(flags_);
  movers_.narrow(active);
  cache_.narrow(active);
  has_set_aside_ = is_whole_;
  knows_passing_ = false;
  covered_move_ = nullptr;
  forget_answers();
}

void NearPairs::take_query(std::span<const Vec3> x, std::span<const Vec3> move,
                           const ActiveSet& moving, const CandidateCache::Screen& screen) {
  const LocalIndex count = model_.vertex_count();
  x_.resize(count);
  move_.resize(count);
  moving.for_each_run(0, count, [&](LocalIndex from, LocalIndex to) {
    std::copy(x.begin() + from, x.begin() + to, x_.begin() + from);
    if (move.empty()) return std::fill(move_.begin() + from, move_.begin() + to, Vec3{});
    std::copy(move.begin() + from, move.begin() + to, move_.begin() + from);
  });
  const auto extend = [&] {
    surface_.extend(x_);
    if (!move.empty()) surface_.extend(move_);
    move_.resize(x_.size());
  };
  extend();
  is_on_covered_move_ &= x.data() == vouched_ && cache_.is_known();
  if (!is_on_covered_move_ && cache_.cover(x_, move_, screen)) {
    covered_move_ = nullptr;
    knows_passing_ = false;
    extend();
    if (!is_whole_) surface_.extend(flags_);
    if (!is_whole_ && cache_.resting_count() == 0) has_set_aside_ = false;
  }
  if (!std::exchange(has_set_aside_, true)) cache_.set_aside(active());
}

bool NearPairs::is_on_sweep() const {
  const auto count = static_cast<LocalIndex>(x_.size());
  const auto half = [](const MovingBall& ball, int k) {
    return load<Float4>(reinterpret_cast<const float*>(&ball) + 4 * k);
  };
  Float4 along{}, length2{};
  active().for_each(count, [&](LocalIndex v) {
    const Float4 path = half(swept_[v], 1) - half(swept_[v], 0);
    along += path * (half(balls_[v], 0) - half(swept_[v], 0));
    length2 += path * path;
  });
  const float total = length2[0] + length2[1] + length2[2],
              fraction =
                  total > 0 ? std::clamp((along[0] + along[1] + along[2]) / total, 0.0F, 1.0F) : 0;
  Float4 worst{};
  active().for_each(count, [&](LocalIndex v) {
    const Float4 start = half(swept_[v], 0),
                 off = half(balls_[v], 0) - start - fraction * (half(swept_[v], 1) - start);
    worst = worst > off * off ? worst : off * off;
  });
  return std::sqrt(worst[0] + worst[1] + worst[2]) <= sweep_slack * model_.scene.collision.distance;
}

template <class NumberOf>
void NearPairs::sift(std::vector<std::int32_t>& list, std::size_t count, NumberOf number_of,
                     std::array<double, 2> shares, double slack) {
  const CollisionSpec& collision = model_.scene.collision;
  shortlist(list, count,
            [=, candidates = cache_.candidates().data(), balls = balls_.data(),
             range = search_range(collision, shares),
             margin = static_cast<float>(slack * collision.distance)](std::size_t k) {
              const Candidate& candidate = candidates[number_of(k)];
              return !candidate.is_parted(balls, range.of(candidate.pair) + margin);
            });
  for (std::int32_t& number : list) number = number_of(number);
}

void NearPairs::find_near(std::span<const Vec3> x, std::span<const Vec3> move,
                          std::array<double, 2> shares, const CandidateCache::Screen& screen) {
  const auto timer = profile_.time(Phase::detection);
  forget_answers();
  const ActiveSet moving = movers_.take();
  take_query(x, move, moving, screen);
  const bool is_sweep = !move.empty() && nearby_shares_;
  balls_.resize(x_.size());
  swept_.resize(nearby_shares_ ? x_.size() : 0);
  const auto renew_ball = [&](LocalIndex v) {
    balls_[v] = moving_ball(x_[v], x_[v] + move_[v], surface_.thicknesses()[v].radius);
    if (is_sweep) swept_[v] = balls_[v];
  };
  moving.for_each(model_.vertex_count(), renew_ball);
  for (LocalIndex v = model_.vertex_count(); v < std::ssize(x_); ++v) renew_ball(v);

  const std::size_t first = cache_.resting_count(), count = cache_.candidates().size() - first;
  const auto of_all = [first](std::size_t k) { return static_cast<std::int32_t>(first + k); };
  const bool is_within =
      nearby_shares_ && shares[0] <= (*nearby_shares_)[0] && shares[1] <= (*nearby_shares_)[1];
  if (is_sweep) knows_passing_ = is_within;
  if (is_sweep && is_within) sift(passing_, count, of_all, *nearby_shares_, 2 * sweep_slack);
  if (knows_passing_ && is_within && (is_sweep || is_on_sweep()))
    return sift(near_, passing_.size(), [&](std::size_t k) { return passing_[k]; }, shares, 0);
  sift(near_, count, of_all, shares, 0);
}

void NearPairs::tidy() {
  if (!surface_.has_idle_guests()) return;
  surface_.dismiss_guests();
  cache_.forget();
  forget_answers();
}

bool NearPairs::counts(const ContactPair& pair) const {
  // Obstacles have the highest ids, so the lowest is always cloth.
  return model_.mesh.owns(
      std::ranges::min(pair.vertices, {}, [&](LocalIndex v) { return surface_[v].vertex.id; }));
}

}  // namespace weft
