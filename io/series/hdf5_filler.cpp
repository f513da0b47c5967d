#include "io/series/hdf5_filler.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "io/files.hpp"

namespace weft {
namespace {

/// Best effort: a file system may have no locks.
void set_lock(int descriptor, short kind, std::int64_t address, std::int64_t count) {
  struct flock range{};
  range.l_type = kind;
  range.l_whence = SEEK_SET;
  range.l_start = address;
  range.l_len = count;
  fcntl(descriptor, F_SETLKW, &range);
}

}  // namespace

Hdf5Filler::Hdf5Filler(Comm comm, std::filesystem::path path)
    : comm_(std::move(comm)), path_(std::move(path)) {
  collectively(comm_, [&] {
    if (comm_.is_root()) file_ = H5Fopen(path_.c_str(), H5F_ACC_RDWR, file_access());
    if (file_ >= 0 || !comm_.is_root()) descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor_ < 0) cannot_write(path_);
    // Without a lock, an NFS client may write back a whole page, and with it another rank's bytes.
    struct statfs disk{};
    needs_locks_ = fstatfs(descriptor_, &disk) == 0 && disk.f_type == NFS_SUPER_MAGIC;
  });
}

Hdf5Filler::~Hdf5Filler() { close(descriptor_); }

void Hdf5Filler::write(const Slice& slice, hid_t type, const void* values, std::int64_t rows) {
  std::vector<Run> runs;
  on_root(comm_, [&] { runs = locate(slice); });
  comm_.broadcast(runs);
  const std::int64_t first = slice.first + comm_.sum_before(rows),
                     count = rows * std::max(1, slice.columns);
  const std::size_t row_bytes = std::max(1, slice.columns) * H5Tget_size(slice.type);
  collectively(comm_, [&] {
    std::span bytes(static_cast<const std::byte*>(values), count * H5Tget_size(type));
    std::vector<std::byte> narrowed;
    if (H5Tequal(type, slice.type) <= 0) {
      narrowed.assign(bytes.begin(), bytes.end());
      H5Tconvert(type, slice.type, count, narrowed.data(), nullptr, H5P_DEFAULT);
      bytes = narrowed;
    }
    for (const Run& run : runs) {
      const std::int64_t from = std::max(first, run.first_row),
                         to = std::min(first + rows, run.first_row + run.rows);
      if (from >= to) continue;
      write_at(run.address + (from - run.first_row) * static_cast<std::int64_t>(row_bytes),
               bytes.subspan((from - first) * row_bytes, (to - from) * row_bytes));
    }
  });
}

std::vector<Hdf5Filler::Run> Hdf5Filler::locate(const Slice& slice) const {
  if (slice.rows == 0) return {};
  const auto run = [&](std::int64_t first, std::int64_t rows, haddr_t address) {
    if (address == HADDR_UNDEF)
      throw RunError(path_.string() + ": this has no room for " + slice.dataset +
                     "; remove it, and resume the run");
    return Run{first, rows, static_cast<std::int64_t>(address)};
  };
  const Handle dataset = H5Dopen2(file_, slice.dataset.c_str(), H5P_DEFAULT),
               properties = H5Dget_create_plist(dataset);
  if (H5Pget_layout(properties) != H5D_CHUNKED)
    return {run(0, slice.first + slice.rows, H5Dget_offset(dataset))};
  Extent chunk{1, 1};
  H5Pget_chunk(properties, 2, chunk.data());
  const auto length = static_cast<std::int64_t>(chunk[0]);
  std::vector<Run> runs;
  for (std::int64_t row = slice.first - slice.first % length; row < slice.first + slice.rows;
       row += length) {
    unsigned filters = 0;
    haddr_t address = HADDR_UNDEF;
    hsize_t size = 0;
    H5Dget_chunk_info_by_coord(dataset, extent_of(row, 0).data(), &filters, &address, &size);
    runs.push_back(run(row, length, address));
  }
  return runs;
}

void Hdf5Filler::write_at(std::int64_t address, std::span<const std::byte> bytes) const {
  if (needs_locks_) set_lock(descriptor_, F_WRLCK, address, std::ssize(bytes));
  std::int64_t done = 0;
  while (done < std::ssize(bytes)) {
    const ssize_t count = pwrite(descriptor_, &bytes[done], bytes.size() - done, address + done);
    if (count <= 0 && errno != EINTR) break;
    done += std::max<ssize_t>(count, 0);
  }
  const int reason = errno;
  if (needs_locks_) set_lock(descriptor_, F_UNLCK, address, std::ssize(bytes));
  errno = reason;
  if (done < std::ssize(bytes)) cannot_write(path_);
}

void Hdf5Filler::flush() {
  collectively(comm_, [&] {
    if (comm_.size() > 1 && fdatasync(descriptor_) != 0) cannot_write(path_);
  });
}

void Hdf5Filler::overwrite_attribute(const std::string& object, const std::string& name,
                                     std::int64_t value) {
  on_root(comm_, [&] {
    const Handle owner = H5Oopen(file_, object.c_str(), H5P_DEFAULT),
                 attribute = H5Aopen(owner, name.c_str(), H5P_DEFAULT);
    if (H5Awrite(attribute, H5T_NATIVE_INT64, &value) < 0 || H5Fflush(file_, H5F_SCOPE_LOCAL) < 0)
      cannot_write(path_);
  });
}

}  // namespace weft
