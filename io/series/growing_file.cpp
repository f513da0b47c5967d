#include "io/series/growing_file.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include "io/files.hpp"

namespace weft {
namespace {

using Shape = std::array<hsize_t, 2>;

Shape shape(std::int64_t rows, int columns) {
  return {static_cast<hsize_t>(rows), static_cast<hsize_t>(columns)};
}
int rank_of(int columns) { return columns > 0 ? 2 : 1; }
Handle plain_space(std::int64_t rows, int columns) {
  return H5Screate_simple(rank_of(columns), shape(rows, columns).data(), nullptr);
}

void select_rows(hid_t space, std::int64_t first, std::int64_t rows, int columns) {
  if (rows == 0) {
    H5Sselect_none(space);
  } else {
    H5Sselect_hyperslab(space, H5S_SELECT_SET, shape(first, 0).data(), nullptr,
                        shape(rows, columns).data(), nullptr);
  }
}

}  // namespace

GrowingFile::GrowingFile(Comm comm, std::filesystem::path path)
    : comm_(std::move(comm)),
      path_(std::move(path)),
      links_(H5Pcreate(H5P_LINK_CREATE)),
      transfer_(H5Pcreate(H5P_DATASET_XFER)) {
  // The default, earliest file format is kept on purpose: a later one refuses to open after a kill.
  const Handle access = file_access();
  if (comm_.size() > 1) {
    H5Pset_fapl_mpio(access, comm_.handle(), MPI_INFO_NULL);
    H5Pset_dxpl_mpio(transfer_, H5FD_MPIO_COLLECTIVE);
  }
  H5Pset_create_intermediate_group(links_, 1);
  file_ = checked(H5Fcreate(path_.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
  flush();
}

Slice GrowingFile::append(const std::string& name, hid_t type, const void* values,
                          std::int64_t rows, int columns) {
  Dataset& dataset = datasets_[name];
  Slice slice{name, dataset.rows, comm_.sum(rows), columns, type};
  if (dataset.handle < 0) dataset.handle = create(slice);
  if (slice.rows == 0) return slice;
  dataset.rows += slice.rows;
  checked(H5Dset_extent(dataset.handle, shape(dataset.rows, columns).data()));
  const Handle in_file = H5Dget_space(dataset.handle), in_memory = plain_space(rows, columns);
  select_rows(in_file, slice.first + comm_.sum_before(rows), rows, columns);
  const double nothing = 0;
  checked(
      H5Dwrite(dataset.handle, type, in_memory, in_file, transfer_, rows > 0 ? values : &nothing));
  return slice;
}

Handle GrowingFile::create(const Slice& first_rows) {
  // Chunks divide a frame evenly, so that little is allocated beyond the last one.
  constexpr std::int64_t shortest = 256, longest = 1 << 18;
  const std::int64_t rows = std::max(shortest, first_rows.rows),
                     pieces = (rows + longest - 1) / longest;
  const int columns = first_rows.columns;
  const Handle properties = H5Pcreate(H5P_DATASET_CREATE);
  H5Pset_chunk(properties, rank_of(columns), shape((rows + pieces - 1) / pieces, columns).data());
  H5Pset_fill_time(properties, H5D_FILL_TIME_NEVER);
  H5Pset_obj_track_times(properties, false);
  const Handle access = H5Pcreate(H5P_DATASET_ACCESS);
  H5Pset_chunk_cache(access, 0, 0, 1);
  const Handle space = H5Screate_simple(rank_of(columns), shape(0, columns).data(),
                                        Shape{H5S_UNLIMITED, static_cast<hsize_t>(columns)}.data());
  return checked(H5Dcreate2(file_, first_rows.dataset.c_str(), first_rows.type, space, links_,
                            properties, access));
}

void GrowingFile::add_view(const std::string& name, const Slice& slice) {
  const Handle view = plain_space(slice.rows, slice.columns),
               source = plain_space(slice.first + slice.rows, slice.columns);
  select_rows(source, slice.first, slice.rows, slice.columns);
  const Handle properties = H5Pcreate(H5P_DATASET_CREATE);
  H5Pset_obj_track_times(properties, false);
  checked(H5Pset_virtual(properties, view, ".", slice.dataset.c_str(), source));
  const Handle dataset =
      checked(H5Dcreate2(file_, name.c_str(), slice.type, view, links_, properties, H5P_DEFAULT));
}

void GrowingFile::add_group(const std::string& name) {
  const Handle group = checked(H5Gcreate2(file_, name.c_str(), links_, H5P_DEFAULT, H5P_DEFAULT));
}

void GrowingFile::set_attribute(const std::string& object, const std::string& name,
                                std::initializer_list<std::int64_t> values) {
  const Handle space =
      values.size() == 1 ? Handle(H5Screate(H5S_SCALAR)) : plain_space(std::ssize(values), 0);
  write_attribute(object, name, H5T_NATIVE_INT64, space, values.begin());
}

void GrowingFile::set_attribute(const std::string& object, const std::string& name,
                                const std::string& text) {
  const Handle type = H5Tcopy(H5T_C_S1), space = H5Screate(H5S_SCALAR);
  H5Tset_size(type, text.size());
  H5Tset_strpad(type, H5T_STR_NULLPAD);
  write_attribute(object, name, type, space, text.data());
}

void GrowingFile::write_attribute(const std::string& object, const std::string& name, hid_t type,
                                  hid_t space, const void* value) {
  const Handle owner = checked(H5Oopen(file_, object.c_str(), H5P_DEFAULT));
  const Handle attribute =
      checked(H5Aexists(owner, name.c_str()) > 0
                  ? H5Aopen(owner, name.c_str(), H5P_DEFAULT)
                  : H5Acreate2(owner, name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(attribute, type, value));
}

void GrowingFile::flush() {
  if (!comm_.any(failed_)) checked(H5Fflush(file_, H5F_SCOPE_LOCAL));
  collectively(comm_, [&] {
    errno = reason_;
    if (failed_) cannot_write(path_);
  });
}

hid_t GrowingFile::checked(hid_t result) {
  if (result < 0 && !std::exchange(failed_, true)) reason_ = errno;
  return result;
}

}  // namespace weft
