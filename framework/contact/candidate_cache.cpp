#include "framework/contact/candidate_cache.hpp"

#include <utility>

#include "framework/algebra/active_set.hpp"
#include "framework/contact/candidate_sieve.hpp"
#include "framework/contact/detect_until.hpp"
#include "framework/contact/pair_filter.hpp"
#include "framework/parallel/long_phase.hpp"

namespace weft {
namespace {

// When there is a search anyway, it takes in vertices that have used this share of their padding.
constexpr double nearly = 0.8;
// In small steps, a path runs on for at most this many moves, and this many times the padding.
constexpr double furthest_ahead = 16;

std::uint64_t code_of(const ElementGroups& groups, const ElementGroup& other, ElementPair pair) {
  if (&other == &groups.own && pair.own > pair.other) std::swap(pair.own, pair.other);
  const std::uint64_t group = &other == &groups.own ? 0 : (&other == &groups.foreign ? 1 : 2);
  return group << 62 | static_cast<std::uint64_t>(pair.own) << 31 |
         static_cast<std::uint64_t>(pair.other);
}

}  // namespace

void CandidateCache::expect_small_steps(double count) {
  padding_share_ = std::clamp(std::sqrt(count), 1.0, 4.0);
  is_stepping_finely_ = true;
  forget();
}

bool CandidateCache::cover(std::span<const Vec3> x, std::span<const Vec3> move,
                           const Screen& screen) {
  const bool has_narrowed = unchecked_.has_narrowed();
  const ActiveSet moving = unchecked_.take();
  const LocalIndex count = surface_.model().vertex_count();
  if (is_known_) {
    auto [from, to] = progress(x, move, moving);
    // Vertices that have left the active set are not looked at again, so they must keep no path.
    // All paths go together, since the cache holds only for equal fractions of them.
    if (has_narrowed) to = from;
    const bool has_strays = find_strays(x, move, moving, from, to);
    if (!has_strays && !has_narrowed) return false;
    if (!has_strays) std::ranges::fill(fresh_, 0);
    const double onward = has_strays && is_stepping_finely_ ? look_ahead(move, from, to) : 1;
    moving.for_each(count, [&](LocalIndex v) {
      origin_[v] = fresh_[v] != 0 ? x[v] : origin_[v] + from * path_[v];
      path_[v] = onward * (fresh_[v] != 0 ? move[v] : (to - from) * path_[v]);
    });
    if (!has_strays) return false;
    if (has_narrowed) resting_count_ = 0;
  } else {
    origin_.assign(x.begin(), x.end());
    path_.assign(move.begin(), move.end());
    fresh_.assign(x.size(), 1);
    candidates_.clear();
    missed_.clear();
    resting_count_ = 0;
    // Enough for a deep stack. Growing would hold two copies, and untouched pages cost nothing.
    candidates_.reserve(32 * static_cast<std::size_t>(surface_.model().owned_count()));
  }
  // If a stop signal ends the search, the candidates are incomplete.
  const ActiveSet moved = unboxed_.take();
  search(std::exchange(is_known_, false) ? moved : ActiveSet{}, screen);
  is_known_ = true;
  return true;
}

/// A path that is kept can only get shorter. So when most vertices are fresh, all are made so.
double CandidateCache::look_ahead(std::span<const Vec3> move, double from, double to) {
  const Model& model = surface_.model();
  std::array<double, 2> worst{0, 0};
  auto& [stride2, is_mostly_fresh] = worst;
  for (LocalIndex v = 0; v < model.owned_count(); ++v) {
    const double padding = padding_share_ * surface_.thicknesses()[v].padding;
    stride2 = std::max(stride2, squared_norm(move[v]) / (padding * padding));
  }
  const auto own_flags = std::span(fresh_).first(model.owned_count());
  is_mostly_fresh = 2 * std::ranges::count(own_flags, 1) > model.owned_count() ? 1 : 0;
  model.comm.max_each(worst);
  const double wanted = std::clamp(furthest_ahead / std::sqrt(stride2), 1.0, furthest_ahead);
  if (is_mostly_fresh == 0) return to > from ? std::min(wanted, (1 - from) / (to - from)) : 1;
  std::ranges::fill(fresh_, 1);
  return wanted;
}

void CandidateCache::set_aside(const ActiveSet& active) {
  resting_count_ =
      candidates_.size() - std::ranges::partition(candidates_, [&](const Candidate& candidate) {
                             return !active.has_any(candidate.pair.vertices);
                           }).size();
}

std::pair<double, double> CandidateCache::progress(std::span<const Vec3> x,
                                                   std::span<const Vec3> move,
                                                   const ActiveSet& moving) const {
  std::array<double, 3> sums{};
  moving.for_each(surface_.model().owned_count(), [&](LocalIndex v) {
    sums[0] += squared_norm(path_[v]);
    sums[1] += dot(path_[v], x[v] - origin_[v]);
    sums[2] += dot(path_[v], move[v]);
  });
  surface_.model().comm.sum_each(sums);
  const auto share = [&](double along) {
    return sums[0] > 0 ? std::clamp(along / sums[0], 0.0, 1.0) : 1.0;
  };
  return {share(sums[1]), share(sums[1] + sums[2])};
}

/// If both ends of a move are in the tube, then all of it is.
bool CandidateCache::find_strays(std::span<const Vec3> x, std::span<const Vec3> move,
                                 const ActiveSet& moving, double from, double to) {
  bool outside = false;
  std::ranges::fill(fresh_, 0);
  std::uint8_t* const fresh = fresh_.data();
  const std::span<const Vec3> origin = origin_, path = path_;
  const std::span<const Thickness> sizes = surface_.thicknesses();
  // Guests are their owners' concern.
  moving.for_each(surface_.model().vertex_count(), [&](LocalIndex v) {
    const Vec3 start = x[v] - origin[v];
    const double away2 = std::max(squared_norm(start - from * path[v]),
                                  squared_norm(start + move[v] - to * path[v]));
    const double radius = padding_share_ * sizes[v].padding;
    outside |= away2 > radius * radius;
    fresh[v] = away2 > nearly * nearly * radius * radius ? 1 : 0;
  });
  return surface_.model().comm.any(outside);
}

void CandidateCache::search(const ActiveSet& moved, const Screen& screen) {
  surface_.sweep(origin_, path_, fresh_, padding_share_, moved);
  drop_stale(candidates_, resting_count_);
  const std::int64_t known = std::ssize(candidates_);
  std::vector<std::uint64_t> reported;
  until_stopped([&] {
    const bool is_whole = detect(screen, reported);
    add_planes(moved);
    work_.candidates += std::ssize(candidates_) - known;
    work_.node_visits += std::exchange(detector_.node_visits, 0);
    if (may_miss() && is_whole) find_missed(reported);
  });
  stop_if_asked(surface_.model().comm);
  constexpr std::size_t stride = 61;
  for (std::size_t k = resting_count_ + stride / 2; k < candidates_.size() && work_.is_counted();
       k += stride)
    work_.add_contact(candidates_[k].pair.vertices, stride * Work::of_candidate);
}

bool CandidateCache::detect(const Screen& screen, std::vector<std::uint64_t>& reported) {
  CandidateSieve sieve(surface_, range_, fresh_, candidates_);
  return !detect_until(
      detector_, surface_.groups(),
      [&](const ElementGroup& other, std::span<const ElementPair> pairs) {
        const std::size_t known = candidates_.size();
        sieve.sift(other, pairs);
        work_.leaf_tests += std::ssize(pairs);
        for (std::size_t k = 0; k < pairs.size() && may_miss(); ++k)
          reported.push_back(code_of(surface_.groups(), other, pairs[k]));
        // A sample of the pairs is enough for their work.
        constexpr std::size_t stride = 16;
        for (std::size_t k = stride / 2; k < pairs.size() && work_.is_counted(); k += stride)
          work_.add_contact(surface_.groups().own.elements[pairs[k].own].vertices,
                            stride * Work::of_element_pair);
        return screen && std::ranges::any_of(
                             std::span(candidates_).subspan(known),
                             [&](const Candidate& each) { return screen(each.pair, origin_); });
      });
}

/// The other vertices' tubes have only become shorter, so their pairs are known.
void CandidateCache::drop_stale(std::vector<Candidate>& candidates, std::size_t first) const {
  const auto is_stale = [&](const Candidate& candidate) {
    return ActiveSet{false, fresh_}.has_any(candidate.pair.vertices) ||
           candidate.is_parted(surface_.padded_balls().data(), range_.of(candidate.pair));
  };
  candidates.erase(std::remove_if(candidates.begin() + static_cast<std::ptrdiff_t>(first),
                                  candidates.end(), is_stale),
                   candidates.end());
}

void CandidateCache::find_missed(std::vector<std::uint64_t>& reported) {
  const auto timer = profile_.time(Phase::backup);
  std::ranges::sort(reported);
  drop_stale(missed_, 0);
  const std::int64_t known = std::ssize(missed_);
  CandidateSieve sieve(surface_, range_, fresh_, missed_);
  std::vector<ElementPair> left_out;
  backup_->find(
      surface_.groups(), [&](const ElementGroup& other, std::span<const ElementPair> pairs) {
        abandon_if_asked();
        left_out.clear();
        std::ranges::copy_if(pairs, std::back_inserter(left_out), [&](const ElementPair& pair) {
          return !std::ranges::binary_search(reported, code_of(surface_.groups(), other, pair));
        });
        sieve.sift(other, left_out);
      });
  if (needs_every_pair_)
    candidates_.insert(candidates_.end(), missed_.begin() + known, missed_.end());
}

void CandidateCache::add_planes(const ActiveSet& moved) {
  const Model& model = surface_.model();
  for (const Object& object : model.objects) {
    if (object.shape != Object::Shape::plane) continue;
    const LocalIndex a = model.first_local(object), b = a + 1, c = a + 2;
    // A small stray of a tilting plane's vertices sweeps far, so nothing is ever out of its reach.
    const bool still = surface_.thicknesses()[a].padding == 0;
    Candidate candidate{{{0, a, b, c}, PairKind::point_plane}};
    if (still)
      candidate.point_along(normalized(cross(origin_[b] - origin_[a], origin_[c] - origin_[a])));
    moved.for_each(model.owned_count(), [&](LocalIndex v) {
      candidate.pair.vertices[0] = v;
      if ((fresh_[v] | fresh_[a] | fresh_[b] | fresh_[c]) != 0 &&
          !candidate.is_parted(surface_.padded_balls().data(), range_.of(candidate.pair)) &&
          surface_[v].mass > 0 && surface_[v].collides && !is_rooted(surface_, v))
        candidates_.push_back(candidate);
    });
  }
}

}  // namespace weft
