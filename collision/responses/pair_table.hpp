#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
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
    if (set.is_whole) return was_whole ? void() : reunite();
    if (was_whole) {
      move_inactive(set, left_out_);
      for (std::int32_t k = 0; k < std::ssize(left_out_); ++k)
        untouched_.push_back({left_out_[k].pair.vertices, k});
      return;
    }
    merge_in(parked_);
    std::erase_if(untouched_, [&](const Entry& entry) {
      if (!set.has_any(entry.vertices)) return false;
      parked_.push_back(left_out_[entry.number]);
      return true;
    });
    merge_in(parked_);
    move_inactive(set, parked_);
  }

 private:
  struct Entry {
    std::array<LocalIndex, 4> vertices;
    std::int32_t number;
  };

  /// Moves the records that the set lacks from the active ones to an empty list.
  void move_inactive(const ActiveSet& set, std::vector<Record>& list) {
    reserve_for_refill(list, active.size() / 2);
    std::erase_if(active, [&](const Record& record) {
      if (set.has_any(record.pair.vertices)) return false;
      list.push_back(record);
      return true;
    });
  }

  /// Moves records that are in order of key to the active ones.
  void merge_in(std::vector<Record>& more) {
    auto old = std::ssize(active), added = std::ssize(more);
    active.resize(active.size() + more.size());
    for (auto to = std::ssize(active); added > 0;)
      active[--to] = old > 0 && is_before_(more[added - 1].pair, active[old - 1].pair)
                         ? active[--old]
                         : more[--added];
    more.clear();
  }

  /// Makes all records active.
  void reunite() {
    for (std::size_t k = 0; k < untouched_.size(); ++k)
      left_out_[k] = left_out_[untouched_[k].number];
    left_out_.resize(untouched_.size());
    untouched_.clear();
    merge_in(parked_);
    merge_in(left_out_);
    parked_.shrink_to_fit();
    left_out_.shrink_to_fit();
  }

  Order is_before_;
  bool is_whole_ = true;
  /// The records that the first set after a whole one left out, and those of them that no set has
  /// had since.
  std::vector<Record> left_out_;
  std::vector<Entry> untouched_;
  /// The records that have been active since then, and are not now.
  std::vector<Record> parked_;
};

}  // namespace weft
