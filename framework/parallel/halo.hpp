#pragma once

#include <cstring>
#include <map>
#include <span>
#include <vector>

#include "framework/core/ids.hpp"
#include "framework/parallel/comm.hpp"

namespace weft {

/// Where the owner of a value keeps it.
struct Address {
  int rank = -1;
  LocalIndex index = no_index;
};

/// A local copy of another rank's value.
struct Ghost {
  LocalIndex slot = no_index;
  Address owner;
};

/// The plan by which ranks copy their owned values to the ghosts on other ranks. It holds no values
/// itself, so one plan serves every array with the same numbering. A rank exchanges messages with
/// its neighbours only.
class Halo {
 public:
  /// Makes a plan with no ghosts.
  explicit Halo(Comm comm) : comm_(std::move(comm)) {}
  /// Collective. Makes the plan for this rank's ghosts, and tells their owners what to send.
  Halo(Comm comm, std::span<const Ghost> ghosts);
  /// Like the above, with no operation over all ranks. Every owner must be among `neighbours`, and
  /// two ranks must either both list each other, or neither.
  Halo(Comm comm, std::span<const Ghost> ghosts, std::span<const int> neighbours);

  /// Collective. Overwrites each ghost with its owner's value.
  template <PlainData T>
  void update(std::span<T> values) const {
    update(values, [] {});
  }
  template <PlainData T>
  void update(std::vector<T>& values) const {
    update(std::span(values));
  }
  /// Like `update`, and does other work while the messages travel. That work must not communicate,
  /// nor read a ghost. What it writes to the owned values comes too late to be sent.
  template <PlainData T>
  void update(std::span<T> values, std::invocable auto&& meanwhile) const {
    send(values, sends_, receives_);
    meanwhile();
    receive<T>(receives_, [&](LocalIndex slot, const T& value) { values[slot] = value; });
  }

  /// Collective. Adds each ghost's value to its owner's, in the order of the ranks.
  template <PlainData T>
  void add_to_owners(std::span<T> values) const {
    send(values, receives_, sends_);
    receive<T>(sends_, [&](LocalIndex slot, const T& value) { values[slot] += value; });
  }

  /// Returns the part of the plan for the indices at which `wanted(index)` is true. A ghost and its
  /// owner must agree on that. It does not communicate.
  template <class Wanted>
  Halo only(Wanted&& wanted) const {
    Halo part(comm_);
    const auto by_slot = [&](LocalIndex slot, std::size_t) { return wanted(slot); };
    part.sends_ = sends_.only(by_slot);
    part.receives_ = receives_.only(by_slot);
    return part;
  }
  /// Collective. Returns the part of the plan for the ghosts whose flags are set. Their owners
  /// learn of that by a message.
  Halo needed(std::span<const std::uint8_t> flags) const;
  /// Returns a plan for the ghosts of both, with one message for each neighbour.
  Halo joined(const Halo& other) const;

  std::size_t ghost_count() const { return receives_.slots.size(); }

 private:
  struct Neighbour {
    int rank;
    std::size_t first, count;
  };
  struct Side {
    std::vector<Neighbour> neighbours;
    std::vector<LocalIndex> slots;
    void add(int rank, const std::vector<LocalIndex>& more);
    Side joined(const Side& other) const;

    /// `wanted` gets a slot, and its place in `slots`.
    template <class Wanted>
    Side only(Wanted&& wanted) const {
      Side part;
      for (const auto& [rank, first, count] : neighbours) {
        const std::size_t before = part.slots.size();
        for (std::size_t k = first; k < first + count; ++k) {
          if (wanted(slots[k], k)) part.slots.push_back(slots[k]);
        }
        if (part.slots.size() > before)
          part.neighbours.push_back({rank, before, part.slots.size() - before});
      }
      return part;
    }
  };

  template <class T>
  void send(std::span<T> values, const Side& out, const Side& in) const {
    outgoing_.resize(out.slots.size() * sizeof(T));
    std::byte* next = outgoing_.data();
    for (const LocalIndex slot : out.slots) {
      std::memcpy(next, &values[slot], sizeof(T));
      next += sizeof(T);
    }
    post(sizeof(T), out, in);
  }
  template <class T, class Take>
  void receive(const Side& in, Take&& take) const {
    wait();
    const std::byte* next = incoming_.data();
    for (const LocalIndex slot : in.slots) {
      T value;
      std::memcpy(&value, next, sizeof(T));
      take(slot, value);
      next += sizeof(T);
    }
  }
  void post(std::size_t value_size, const Side& out, const Side& in) const;
  void wait() const;
  /// Fills in `receives_`, and returns the indices that it wants of each owner.
  std::map<int, std::vector<LocalIndex>> list_receives(std::span<const Ghost> ghosts);

  Comm comm_;
  Side sends_, receives_;
  mutable std::vector<std::byte> outgoing_, incoming_;
  mutable std::vector<MPI_Request> requests_;
};

}  // namespace weft
