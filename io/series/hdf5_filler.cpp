#include "io/series/hdf5_filler.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "io/files.hpp"

namespace weft {

Hdf5Filler::Hdf5Filler(Comm comm, const std::filesystem::path& path, std::filesystem::path name)
    : comm_(std::move(comm)), name_(std::move(name)) {
  collectively(comm_, [&] {
    refresh_folder_of(path);
    if (comm_.is_root()) file_ = H5Fopen(path.c_str(), H5F_ACC_RDWR, file_access());
    if (file_ >= 0 || !comm_.is_root()) descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor_ < 0) cannot_write(name_);
  });
}

Hdf5Filler::~Hdf5Filler() {
  // An NFS client that has the file open cannot tell other machines' writes from its own, and may
  // keep pages that it read before those. Whoever reads the file next must get the server's.
  if (comm_.size() > 1) posix_fadvise(descriptor_, 0, 0, POSIX_FADV_DONTNEED);
  close(descriptor_);
}

void Hdf5Filler::write(const Slice& slice, hid_t type, const void* values, std::int64_t rows) {
  std::vector<FileRange> ranges;
  on_root(comm_, [&] { ranges = locate(slice); });
  comm_.broadcast(ranges);

  const std::size_t count = rows * std::max(1, slice.columns);
  std::span bytes(static_cast<const std::byte*>(values), count * H5Tget_size(type));
  std::vector<std::byte> narrowed;
  if (H5Tequal(type, slice.type) <= 0) {
    narrowed.assign(bytes.begin(), bytes.end());
    H5Tconvert(type, slice.type, count, narrowed.data(), nullptr, H5P_DEFAULT);
    bytes = std::span(narrowed).first(count * H5Tget_size(slice.type));
  }
  write_pages(comm_, descriptor_, name_, ranges, bytes);
}

std::vector<FileRange> Hdf5Filler::locate(const Slice& slice) const {
  if (slice.rows == 0) return {};
  const auto row_bytes =
      static_cast<std::int64_t>(std::max(1, slice.columns) * H5Tget_size(slice.type));
  // The slice's share of the rows from `first` to `end`, which lie together from `address` on.
  const auto share = [&](std::int64_t first, std::int64_t end, haddr_t address) {
    if (address == HADDR_UNDEF)
      throw RunError(name_.string() + ": this has no room for " + slice.dataset +
                     "; remove it, and resume the run");
    const std::int64_t from = std::max(first, slice.first),
                       to = std::min(end, slice.first + slice.rows);
    return FileRange{static_cast<std::int64_t>(address) + (from - first) * row_bytes,
                     (to - from) * row_bytes};
  };

  const Handle dataset = H5Dopen2(file_, slice.dataset.c_str(), H5P_DEFAULT),
               properties = H5Dget_create_plist(dataset);
  if (H5Pget_layout(properties) != H5D_CHUNKED)
    return {share(0, slice.first + slice.rows, H5Dget_offset(dataset))};

  Extent chunk{1, 1};
  H5Pget_chunk(properties, 2, chunk.data());
  const auto length = static_cast<std::int64_t>(chunk[0]);
  std::vector<FileRange> ranges;
  for (std::int64_t row = slice.first - slice.first % length; row < slice.first + slice.rows;
       row += length) {
    unsigned filters = 0;
    haddr_t address = HADDR_UNDEF;
    hsize_t size = 0;
    H5Dget_chunk_info_by_coord(dataset, extent_of(row, 0).data(), &filters, &address, &size);
    ranges.push_back(share(row, row + length, address));
  }
  return ranges;
}

void Hdf5Filler::flush() {
  collectively(comm_, [&] {
    if (comm_.size() > 1 && fdatasync(descriptor_) != 0) cannot_write(name_);
  });
}

void Hdf5Filler::resize(const std::string& dataset, std::int64_t length) {
  on_root(comm_, [&] {
    const Handle list = H5Dopen2(file_, dataset.c_str(), H5P_DEFAULT);
    if (H5Dset_extent(list, extent_of(length, 0).data()) < 0 || H5Dflush(list) < 0)
      cannot_write(name_);
  });
}

void Hdf5Filler::overwrite_attribute(const std::string& object, const std::string& name,
                                     std::int64_t value) {
  on_root(comm_, [&] {
    const Handle owner = H5Oopen(file_, object.c_str(), H5P_DEFAULT),
                 attribute = H5Aopen(owner, name.c_str(), H5P_DEFAULT);
    if (H5Awrite(attribute, H5T_NATIVE_INT64, &value) < 0 || H5Fflush(file_, H5F_SCOPE_LOCAL) < 0)
      cannot_write(name_);
  });
}

}  // namespace weft
