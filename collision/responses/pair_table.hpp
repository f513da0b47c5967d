#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <span>
#include <utility>
#include <vector>

#include "framework/algebra/active_set.hpp"
#include "framework/contact/pair_history.hpp"
#include "framework/core/refill.hpp"

namespace weft {

/// Finds records in a list that is in order of a key, which `key_of` gives as a member or a
/// function. They must be asked for in that order too, so that all the questions together take one
/// pass.
template <class Record, class KeyOf, class Order>
class SortedLookup {
 public:
  SortedLookup(std::span<const Record> records, KeyOf key_of, Order is_before)
      : next_(records.data()),
        end_(next_ + records.size()),
        key_of_(key_of),
        is_before_(is_before) {}

  /// Null if no record has the key.
  const Record* find(const auto& key) {
    while (next_ != end_ && is_before_(std::invoke(key_of_, *next_), key)) ++next_;
    return next_ != end_ && !is_before_(key, std::invoke(key_of_, *next_)) ? next_ : nullptr;
  }

 private:
  const Record *next_, *end_;
  KeyOf key_of_;
  Order is_before_;
};

template <class Record>
auto lookup_by_key(const std::vector<Record>& records) {
  return SortedLookup(std::span(records), &Record::key, std::less());
}

template <class Record>
auto lookup_by_pair(std::span<Record> records, const Surface& surface) {
  return SortedLookup(std::span<const Record>(records), &Record::pair, PairOrder{surface});
}

/// Records of pairs, each with a `pair`. Those that have a vertex in the active set are kept apart,
/// so that an iteration can renew them without a look at the others. Both kinds share one list, so
/// a record needs no more memory for passing from one to the other.
template <class Record, class Order = PairOrder>
class PairTable {
 public:
  explicit PairTable(Order is_before) : is_before_(is_before) {}

  /// The records in the active set, in order of key.
  std::span<Record> active() { return std::span(records_).subspan(resting_count()); }
  /// Removes those, and makes room for about as many as will be added in their place.
  void clear_active(std::size_t coming = 0) {
    if (resting_count() == 0) reserve_for_refill(records_, coming);
    records_.resize(resting_count());
  }
  /// Adds an active record, which must come after the others in order of key.
  void add(const Record& record) { records_.push_back(record); }
  template <class Predicate>
  void erase_active_if(Predicate is_unwanted) {
    records_.resize(records_.size() - std::ranges::remove_if(active(), is_unwanted).size());
  }

  /// Changes the active set, which must include the guests.
  void narrow(const ActiveSet& set) {
    const bool was_whole = std::exchange(is_whole_, set.is_whole);
    std::vector<Place> places = set_aside(set, was_whole ? untouched_ : parked_);
    if (!was_whole) {
      take_back(set, parked_, places);
      take_back(set, untouched_, places);
    }
    move_to_end(places);
  }

 private:
  /// An index into `records_`.
  using Place = std::int32_t;
  /// A record that is not active.
  struct Entry {
    std::array<LocalIndex, 4> vertices;
    Place place;
  };

  std::size_t resting_count() const { return untouched_.size() + parked_.size(); }
  const auto& pair_at(Place place) const { return records_[place].pair; }

  /// Adds the active records that the set lacks to a list, and returns the places of the others.
  std::vector<Place> set_aside(const ActiveSet& set, std::vector<Entry>& list) {
    std::vector<Place> kept;
    const std::ptrdiff_t known = std::ssize(list);
    for (auto place = static_cast<Place>(resting_count()); place < std::ssize(records_); ++place) {
      const auto& vertices = pair_at(place).vertices;
      set.has_any(vertices) ? kept.push_back(place) : list.push_back({vertices, place});
    }
    std::ranges::inplace_merge(list, list.begin() + known, is_before_,
                               [&](const Entry& entry) -> auto& { return pair_at(entry.place); });
    return kept;
  }

  /// Takes the records that the set has out of a list, and merges their places into `places`.
  void take_back(const ActiveSet& set, std::vector<Entry>& list, std::vector<Place>& places) const {
    const std::ptrdiff_t known = std::ssize(places);
    std::erase_if(list, [&](const Entry& entry) {
      if (!set.has_any(entry.vertices)) return false;
      places.push_back(entry.place);
      return true;
    });
    std::ranges::inplace_merge(places, places.begin() + known, is_before_,
                               [&](Place place) -> auto& { return pair_at(place); });
  }

  /// Puts the records at these places last, in this order. Resting ones that are in the way go to
  /// the places that this leaves vacant.
  void move_to_end(std::span<const Place> places) {
    const auto first = static_cast<Place>(resting_count());
    // The place from which each place is to be filled.
    std::vector<Place> sources(records_.size());
    std::ranges::copy(places, sources.begin() + first);
    auto vacant = places.begin();
    for (std::vector<Entry>* const list : {&untouched_, &parked_}) {
      for (Entry& entry : *list) {
        if (entry.place < first) continue;
        while (*vacant >= first) ++vacant;
        sources[*vacant] = std::exchange(entry.place, *vacant);
        ++vacant;
      }
    }
    for (Place start = first; start < std::ssize(records_); ++start) {
      if (sources[start] == start) continue;
      const Record displaced = records_[start];
      Place to = start;
      for (; sources[to] != start; to = std::exchange(sources[to], to))
        records_[to] = records_[sources[to]];
      records_[to] = displaced;
      sources[to] = to;
    }
  }

  Order is_before_;
  bool is_whole_ = true;
  /// The resting records in any order, and then the active ones.
  std::vector<Record> records_;
  /// Those that no set has had since the last whole one, and those that some set has had. Each list
  /// is in order of key. They are kept apart, since only the shorter second one is ever added to.
  std::vector<Entry> untouched_, parked_;
};

}  // namespace weft
