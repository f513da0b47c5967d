#include "framework/parallel/halo.hpp"

#include <algorithm>

#include "framework/parallel/exchange.hpp"

namespace weft {
namespace {

constexpr int halo_tag = 2;  // sparse exchanges use 0, 1 and 3

}  // namespace

Halo::Halo(Comm comm, std::span<const Ghost> ghosts) : comm_(std::move(comm)) {
  for (const auto& [rank, list] : exchange(comm_, list_receives(ghosts))) sends_.add(rank, list);
}

Halo::Halo(Comm comm, std::span<const Ghost> ghosts, std::span<const int> neighbours)
    : comm_(std::move(comm)) {
  for (const auto& [rank, list] : exchange_with(comm_, neighbours, list_receives(ghosts)))
    sends_.add(rank, list);
}

Mail<LocalIndex> Halo::list_receives(std::span<const Ghost> ghosts) {
  Mail<LocalIndex> wanted, slots;
  for (const Ghost& ghost : ghosts) {
    wanted[ghost.owner.rank].push_back(ghost.owner.index);
    slots[ghost.owner.rank].push_back(ghost.slot);
  }
  for (const auto& [rank, list] : slots) receives_.add(rank, list);
  return wanted;
}

Halo Halo::needed(std::span<const std::uint8_t> flags) const {
  send(flags, receives_, sends_);
  wait();
  Halo part(comm_);
  part.sends_ = sends_.only([&](LocalIndex, std::size_t k) { return incoming_[k] != std::byte{}; });
  part.receives_ = receives_.only([&](LocalIndex slot, std::size_t) { return flags[slot] != 0; });
  return part;
}

Halo Halo::joined(const Halo& other) const {
  Halo both(comm_);
  both.sends_ = sends_.joined(other.sends_);
  both.receives_ = receives_.joined(other.receives_);
  return both;
}

Halo::Side Halo::Side::joined(const Side& other) const {
  Mail<LocalIndex> lists;
  for (const Side* const side : {this, &other}) {
    for (const auto& [rank, first, count] : side->neighbours)
      std::ranges::copy(std::span(side->slots).subspan(first, count),
                        std::back_inserter(lists[rank]));
  }
  Side both;
  for (const auto& [rank, list] : lists) both.add(rank, list);
  return both;
}

void Halo::Side::add(int rank, const std::vector<LocalIndex>& more) {
  neighbours.push_back({rank, slots.size(), more.size()});
  slots.insert(slots.end(), more.begin(), more.end());
}

void Halo::post(std::size_t value_size, const Side& out, const Side& in) const {
  incoming_.resize(in.slots.size() * value_size);
  requests_.clear();
  for (const auto& [rank, first, count] : in.neighbours) {
    MPI_Irecv(&incoming_[first * value_size], static_cast<int>(count * value_size), MPI_BYTE, rank,
              halo_tag, comm_.handle(), &requests_.emplace_back());
  }
  for (const auto& [rank, first, count] : out.neighbours) {
    const auto bytes = std::span(outgoing_).subspan(first * value_size, count * value_size);
    requests_.push_back(comm_.send(bytes, rank, halo_tag, false));
  }
}

void Halo::wait() const {
  if (requests_.empty()) return;
  MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
}

}  // namespace weft
