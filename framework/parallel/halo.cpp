#include "framework/parallel/halo.hpp"

#include "framework/parallel/exchange.hpp"

namespace weft {
namespace {

constexpr int halo_tag = 2;  // sparse exchanges use 0 and 1

}  // namespace

Halo::Halo(Comm comm, std::span<const Ghost> ghosts) : comm_(std::move(comm)) {
  Mail<LocalIndex> wanted, slots;
  for (const Ghost& ghost : ghosts) {
    wanted[ghost.owner.rank].push_back(ghost.owner.index);
    slots[ghost.owner.rank].push_back(ghost.slot);
  }
  for (const auto& [rank, list] : slots) receives_.add(rank, list);
  for (const auto& [rank, list] : exchange(comm_, std::move(wanted))) sends_.add(rank, list);
}

void Halo::Side::add(int rank, const std::vector<LocalIndex>& more) {
  neighbours.push_back({rank, slots.size(), more.size()});
  slots.insert(slots.end(), more.begin(), more.end());
}

void Halo::transfer(std::size_t value_size) const {
  requests_.clear();
  for (const auto& [rank, first, count] : receives_.neighbours) {
    MPI_Irecv(&incoming_[first * value_size], static_cast<int>(count * value_size), MPI_BYTE, rank,
              halo_tag, comm_.handle(), &requests_.emplace_back());
  }
  for (const auto& [rank, first, count] : sends_.neighbours) {
    const auto bytes = std::span(outgoing_).subspan(first * value_size, count * value_size);
    requests_.push_back(comm_.send(bytes, rank, halo_tag, false));
  }
  if (requests_.empty()) return;
  MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
}

}  // namespace weft
