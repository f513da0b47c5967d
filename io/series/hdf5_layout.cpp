#include "io/series/hdf5_layout.hpp"

#include <algorithm>

#include "io/files.hpp"

namespace weft {
namespace {

/// Room is given at once and left unwritten, so on most file systems it takes no space yet.
Handle dataset_properties() {
  Handle properties = H5Pcreate(H5P_DATASET_CREATE);
  H5Pset_alloc_time(properties, H5D_ALLOC_TIME_EARLY);
  H5Pset_fill_time(properties, H5D_FILL_TIME_NEVER);
  H5Pset_obj_track_times(properties, false);
  return properties;
}

}  // namespace

Hdf5Layout::Hdf5Layout(std::filesystem::path path, Mode mode)
    : path_(std::move(path)), links_(H5Pcreate(H5P_LINK_CREATE)) {
  const Handle access = file_access();
  if (mode == Mode::create_checked) H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
  H5Pset_create_intermediate_group(links_, 1);
  file_ =
      checked(mode == Mode::extend ? H5Fopen(path_.c_str(), H5F_ACC_RDWR, access)
                                   : H5Fcreate(path_.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
}

void Hdf5Layout::add_dataset(const Slice& whole) {
  const Handle dataset = checked(H5Dcreate2(file_, whole.dataset.c_str(), whole.type,
                                            plain_space(whole.rows, whole.columns), links_,
                                            dataset_properties(), H5P_DEFAULT));
}

Handle Hdf5Layout::open_or_create(const Slice& slice, std::int64_t usual_rows,
                                  std::int64_t longest) {
  if (Handle existing = H5Dopen2(file_, slice.dataset.c_str(), H5P_DEFAULT); existing >= 0)
    return existing;
  // Chunks divide a frame evenly, so that little is allocated beyond the last one.
  constexpr std::int64_t shortest = 256;
  const std::int64_t rows = std::max(shortest, usual_rows), pieces = (rows + longest - 1) / longest;
  const int dimensions = slice.columns > 0 ? 2 : 1;
  const Handle properties = dataset_properties();
  H5Pset_chunk(properties, dimensions,
               extent_of((rows + pieces - 1) / pieces, slice.columns).data());
  const Handle space =
      H5Screate_simple(dimensions, extent_of(0, slice.columns).data(),
                       Extent{H5S_UNLIMITED, static_cast<hsize_t>(slice.columns)}.data());
  return checked(
      H5Dcreate2(file_, slice.dataset.c_str(), slice.type, space, links_, properties, H5P_DEFAULT));
}

void Hdf5Layout::grow_to(const Slice& slice, std::int64_t usual_rows) {
  checked(H5Dset_extent(open_or_create(slice, usual_rows),
                        extent_of(slice.first + slice.rows, slice.columns).data()));
}

void Hdf5Layout::append(const std::string& dataset, std::span<const std::int64_t> values,
                        int columns) {
  const std::int64_t rows = std::ssize(values) / std::max(1, columns);
  const Handle table = open_or_create({dataset, 0, 0, columns, H5T_NATIVE_INT64}, 0);
  if (rows == 0) return;
  const std::int64_t first =
      H5Sget_simple_extent_npoints(Handle(H5Dget_space(table))) / std::max(1, columns);
  checked(H5Dset_extent(table, extent_of(first + rows, columns).data()));
  const Handle in_file = H5Dget_space(table);
  select_rows(in_file, first, rows, columns);
  checked(H5Dwrite(table, H5T_NATIVE_INT64, plain_space(rows, columns), in_file, H5P_DEFAULT,
                   values.data()));
}

void Hdf5Layout::give_room(const std::string& dataset, std::int64_t kept, std::int64_t room) {
  std::vector<double> values(std::max<std::int64_t>(1, kept));
  const Handle space = plain_space(std::ssize(values), 0);
  if (const Handle old = H5Dopen2(file_, dataset.c_str(), H5P_DEFAULT); old >= 0) {
    const Handle in_file = H5Dget_space(old);
    select_rows(in_file, 0, std::ssize(values), 0);
    checked(H5Dread(old, H5T_NATIVE_DOUBLE, space, in_file, H5P_DEFAULT, values.data()));
    checked(H5Ldelete(file_, dataset.c_str(), H5P_DEFAULT));
  }
  const Handle list = open_or_create({dataset, 0, 0, 0, H5T_NATIVE_DOUBLE}, room, room);
  checked(H5Dset_extent(list, extent_of(std::ssize(values), 0).data()));
  checked(H5Dwrite(list, H5T_NATIVE_DOUBLE, space, H5S_ALL, H5P_DEFAULT, values.data()));
}

void Hdf5Layout::link_to_file(const std::string& name, const std::string& file) {
  if (H5Lexists(file_, name.c_str(), H5P_DEFAULT) > 0)
    checked(H5Ldelete(file_, name.c_str(), H5P_DEFAULT));
  checked(H5Lcreate_external(file.c_str(), name.c_str(), file_, name.c_str(), links_, H5P_DEFAULT));
}

void Hdf5Layout::add_view(const std::string& name, const Slice& slice, const std::string& source) {
  const Handle view = plain_space(slice.rows, slice.columns),
               shown = plain_space(slice.first + slice.rows, slice.columns);
  select_rows(shown, slice.first, slice.rows, slice.columns);
  const Handle properties = H5Pcreate(H5P_DATASET_CREATE);
  H5Pset_obj_track_times(properties, false);
  checked(H5Pset_virtual(properties, view, source.c_str(), slice.dataset.c_str(), shown));
  const Handle dataset =
      checked(H5Dcreate2(file_, name.c_str(), slice.type, view, links_, properties, H5P_DEFAULT));
}

void Hdf5Layout::add_group(const std::string& name) {
  const Handle group = checked(H5Gcreate2(file_, name.c_str(), links_, H5P_DEFAULT, H5P_DEFAULT));
}

void Hdf5Layout::add_large_group(const std::string& name) {
  // This selects HDF5 1.8's indexed groups. The earliest kind rewrites all names for each new one.
  const Handle properties = H5Pcreate(H5P_GROUP_CREATE);
  H5Pset_link_creation_order(properties, H5P_CRT_ORDER_TRACKED);
  H5Pset_obj_track_times(properties, false);
  const Handle group = checked(H5Gcreate2(file_, name.c_str(), links_, properties, H5P_DEFAULT));
}

void Hdf5Layout::set_attribute(const std::string& object, const std::string& name,
                               std::initializer_list<std::int64_t> values) {
  const Handle space =
      values.size() == 1 ? Handle(H5Screate(H5S_SCALAR)) : plain_space(std::ssize(values), 0);
  write_attribute(object, name, H5T_NATIVE_INT64, space, values.begin());
}

void Hdf5Layout::set_attribute(const std::string& object, const std::string& name,
                               const std::string& text) {
  const Handle type = H5Tcopy(H5T_C_S1), space = H5Screate(H5S_SCALAR);
  H5Tset_size(type, text.size());
  H5Tset_strpad(type, H5T_STR_NULLPAD);
  write_attribute(object, name, type, space, text.data());
}

void Hdf5Layout::write_attribute(const std::string& object, const std::string& name, hid_t type,
                                 hid_t space, const void* value) {
  const Handle owner = checked(H5Oopen(file_, object.c_str(), H5P_DEFAULT));
  const Handle attribute =
      checked(H5Acreate2(owner, name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(attribute, type, value));
}

void Hdf5Layout::close() {
  checked(H5Fclose(file_.release()));
  // HDF5 would keep the megabytes of the file's metadata for the next one.
  H5garbage_collect();
}

hid_t Hdf5Layout::checked(hid_t result) const {
  if (result < 0) cannot_write(path_);
  return result;
}

}  // namespace weft
