#include "framework/parallel/comm.hpp"

#include <algorithm>
#include <climits>

#include "framework/parallel/mpi_defaults.hpp"

namespace weft {
namespace {

std::vector<void (*)()>& stoppers() {
  static std::vector<void (*)()> all;
  return all;
}

/// weft's messages travel in a communicator of their own, where they cannot meet those of a program
/// that uses MPI too.
MPI_Comm duplicate(MPI_Comm original) {
  MPI_Comm copy = MPI_COMM_NULL;
  MPI_Comm_dup(original, &copy);
  MPI_Comm_set_errhandler(copy, MPI_ERRORS_ARE_FATAL);
  return copy;
}

}  // namespace

MpiSession::MpiSession() {
  stoppers();  // Built first, so that it outlives a session that is itself static.
  if (!owns_mpi_) return;
  const MpiDefaults defaults;
  MPI_Init(nullptr, nullptr);
}

MpiSession::~MpiSession() {
  for (const auto stop : stoppers()) stop();
  if (owns_mpi_) MPI_Finalize();
}

bool MpiSession::is_started() {
  int answer = 0;
  MPI_Initialized(&answer);
  return answer != 0;
}

void MpiSession::at_end(void (*stop)()) { stoppers().push_back(stop); }

Comm::Comm(MPI_Comm handle) : shared_(std::make_shared<Shared>()) {
  shared_->handle = handle;
  MPI_Comm_rank(handle, &shared_->rank);
  MPI_Comm_size(handle, &shared_->size);
}

Comm Comm::world() {
  static const Comm comm(duplicate(MPI_COMM_WORLD));
  return comm;
}

Comm Comm::self() {
  static const Comm comm(duplicate(MPI_COMM_SELF));
  return comm;
}

void Comm::reduce_each(void* values, std::size_t count, MPI_Datatype type, MPI_Op operation) const {
  if (size() == 1) return;
  count_collective();
  MPI_Allreduce(MPI_IN_PLACE, values, static_cast<int>(count), type, operation, handle());
}

void Comm::sum_each(std::span<double> values) const {
  reduce_each(values.data(), values.size(), MPI_DOUBLE, MPI_SUM);
}

void Comm::sum_each(std::span<std::int64_t> values) const {
  reduce_each(values.data(), values.size(), MPI_INT64_T, MPI_SUM);
}

void Comm::sum_each(std::span<Vec3> values) const {
  reduce_each(values.data(), 3 * values.size(), MPI_DOUBLE, MPI_SUM);
}

void Comm::max_each(std::span<double> values) const {
  reduce_each(values.data(), values.size(), MPI_DOUBLE, MPI_MAX);
}

std::int64_t Comm::sum_before(std::int64_t value) const {
  std::int64_t through = 0;
  MPI_Scan(&value, &through, 1, MPI_INT64_T, MPI_SUM, handle());
  return through - value;
}

void Comm::barrier() const { MPI_Barrier(handle()); }

std::string Comm::broadcast(std::string text, int root) const {
  text.resize(broadcast_size(text.size(), root));
  broadcast_bytes(std::as_writable_bytes(std::span(text)), root);
  return text;
}

std::size_t Comm::broadcast_size(std::size_t count, int root) const {
  std::uint64_t value = count;
  MPI_Bcast(&value, 1, MPI_UINT64_T, root, handle());
  return value;
}

void Comm::broadcast_bytes(std::span<std::byte> bytes, int root) const {
  while (!bytes.empty()) {
    const std::size_t count = std::min<std::size_t>(bytes.size(), INT_MAX);
    MPI_Bcast(bytes.data(), static_cast<int>(count), MPI_BYTE, root, handle());
    bytes = bytes.subspan(count);
  }
}

MPI_Request Comm::send(std::span<const std::byte> bytes, int to, int tag, bool synchronous) const {
  if (bytes.size() > INT_MAX) throw std::length_error("a message is over 2 GB; use more ranks");
  MPI_Request request = MPI_REQUEST_NULL;
  const auto begin = synchronous ? MPI_Issend : MPI_Isend;
  begin(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, to, tag, handle(), &request);
  shared_->traffic.messages += 1;
  shared_->traffic.bytes += static_cast<std::int64_t>(bytes.size());
  return request;
}

void fail_together(const Comm& comm, const std::optional<Error>& failure) {
  const int first = comm.min(failure ? comm.rank() : comm.size());
  if (first == comm.size()) return;
  const bool speaks = failure && comm.rank() == first;
  const int status = comm.max(speaks ? static_cast<int>(failure->status()) : 0);
  throw CollectiveError(static_cast<ExitStatus>(status),
                        comm.broadcast(speaks ? failure->what() : "", first));
}

}  // namespace weft
