#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <span>
#include <utility>
#include <vector>

#include "framework/algebra/active_set.hpp"
#include "framework/contact/pair_history.hpp"

namespace weft {

/// Finds records in a list that is in order of a key, which `key_of` gives as a member or a
/// function. They must be asked for in that order too, so that all the questions together take one
/// pass.
template <class Record, class KeyOf, class Order>
class SortedLookup {
 public:
  SortedLookup(const std::vector<Record>& records, KeyOf key_of, Order is_before)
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
  return SortedLookup(records, &Record::key, std::less());
}

template <class Record>
auto lookup_by_pair(const std::vector<Record>& records, const Surface& surface) {
  return SortedLookup(records, &Record::pair, PairOrder{surface});
}

/// Records of pairs, each with a `pair`. Those that have a vertex in the active set
/// are kept apart, so that an iteration can renew them without a look at the others.
template <class Record, class Order = PairOrder>
class PairTable {
 public:
  explicit PairTable(Order is_before) : is_before_(is_before) {}

  /// The records in the active set, in order of key.
  std::vector<Record> active;

  /// Changes the active set, which must include the guests.
  void narrow(const ActiveSet& set) {
    const bool was_whole = std::exchange(is_whole_, set.is_whole);
    if (!set.is_whole) set_aside(set, was_whole ? untouched_ : parked_);
    if (was_whole) return;
    take_back(set, parked_);
    take_back(set, untouched_);
    if (!set.is_whole) return;
    pool_ = std::vector<Record>();
    vacant_.clear();
  }

 private:
  /// A record that is not active, and its place in `pool_`.
  struct Entry {
    std::array<LocalIndex, 4> vertices;
    std::int32_t place;
  };

  /// Moves the active records that the set lacks to the pool, and adds them to a list.
  void set_aside(const ActiveSet& set, std::vector<Entry>& list) {
    // Growing would hold two copies, and pages that are never touched cost nothing.
    if (pool_.empty()) pool_.reserve(2 * active.size());
    const std::ptrdiff_t known = std::ssize(list);
    std::erase_if(active, [&](const Record& record) {
      if (set.has_any(record.pair.vertices)) return false;
      list.push_back({record.pair.vertices, store(record)});
      return true;
    });
    std::ranges::inplace_merge(
        list, list.begin() + known, is_before_,
        [&](const Entry& entry) -> auto& { return pool_[entry.place].pair; });
  }

  /// Returns the record's place in the pool.
  std::int32_t store(const Record& record) {
    if (vacant_.empty()) {
      pool_.push_back(record);
      return static_cast<std::int32_t>(pool_.size()) - 1;
    }
    const std::int32_t place = vacant_.back();
    vacant_.pop_back();
    pool_[place] = record;
    return place;
  }

  /// Makes those of a list's records active that the set has.
  void take_back(const ActiveSet& set, std::vector<Entry>& list) {
    const std::size_t known = vacant_.size();
    std::erase_if(list, [&](const Entry& entry) {
      if (!set.has_any(entry.vertices)) return false;
      vacant_.push_back(entry.place);
      return true;
    });
    const auto places = std::span(vacant_).subspan(known);
    auto old = std::ssize(active), added = std::ssize(places);
    active.resize(active.size() + places.size());
    for (auto to = std::ssize(active); added > 0;)
      active[--to] = old > 0 && is_before_(pool_[places[added - 1]].pair, active[old - 1].pair)
                         ? active[--old]
                         : pool_[places[--added]];
  }

  Order is_before_;
  bool is_whole_ = true;
  /// The records that are not active, in any order, and the places among them that hold none.
  std::vector<Record> pool_;
  std::vector<std::int32_t> vacant_;
  /// Those that no set has had since the last whole one, and those that some set has had. Each list
  /// is in order of key. They are kept apart, since only the shorter second one is ever added to.
  std::vector<Entry> untouched_, parked_;
};

}  // namespace weft
