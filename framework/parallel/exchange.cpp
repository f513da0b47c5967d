#include "framework/parallel/exchange.hpp"

#include <stdexcept>

namespace weft {

void detail::exchange_bytes(const Comm& comm,
                            const std::map<int, std::span<const std::byte>>& outgoing,
                            const std::function<void*(int, std::size_t)>& reserve) {
  if (comm.size() == 1) return;
  const int tag = comm.next_round();
  std::vector<MPI_Request> sends;
  sends.reserve(outgoing.size());
  for (const auto& [rank, bytes] : outgoing) sends.push_back(comm.send(bytes, rank, tag, true));

  // A synchronous send ends once it is received, so when all ranks' have, nothing is under way.
  MPI_Request barrier = MPI_REQUEST_NULL;
  int sent = 0, finished = 0;
  while (finished == 0) {
    int arrived = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, tag, comm.handle(), &arrived, &status);
    if (arrived != 0) {
      int size = 0;
      MPI_Get_count(&status, MPI_BYTE, &size);
      MPI_Recv(reserve(status.MPI_SOURCE, size), size, MPI_BYTE, status.MPI_SOURCE, tag,
               comm.handle(), MPI_STATUS_IGNORE);
    } else if (sent != 0) {
      MPI_Test(&barrier, &finished, MPI_STATUS_IGNORE);
    } else {
      MPI_Testall(static_cast<int>(sends.size()), sends.data(), &sent, MPI_STATUSES_IGNORE);
      if (sent != 0) MPI_Ibarrier(comm.handle(), &barrier);
    }
  }
}

void detail::exchange_bytes_with(const Comm& comm, std::span<const int> neighbours,
                                 const std::map<int, std::span<const std::byte>>& outgoing,
                                 const std::function<void*(int, std::size_t)>& reserve) {
  constexpr int tag = 3;
  std::vector<MPI_Request> sends;
  sends.reserve(neighbours.size());
  std::size_t lists_sent = 0;
  for (const int rank : neighbours) {
    const auto found = outgoing.find(rank);
    lists_sent += found != outgoing.end() ? 1 : 0;
    sends.push_back(comm.send(
        found != outgoing.end() ? found->second : std::span<const std::byte>(), rank, tag, false));
  }
  if (lists_sent < outgoing.size())
    throw std::logic_error("a message is for a rank that is no neighbour");
  for (const int rank : neighbours) {
    MPI_Status status;
    MPI_Probe(rank, tag, comm.handle(), &status);
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    MPI_Recv(size > 0 ? reserve(rank, size) : nullptr, size, MPI_BYTE, rank, tag, comm.handle(),
             MPI_STATUS_IGNORE);
  }
  MPI_Waitall(static_cast<int>(sends.size()), sends.data(), MPI_STATUSES_IGNORE);
}

}  // namespace weft
