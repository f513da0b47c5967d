#include "io/series/hdf5.hpp"

#include <fmt/format.h>

#include "framework/core/error.hpp"

namespace weft {
namespace {

// HDF5 crashes if it tidies up after a file that it failed to close, as on a full disk. Started
// before MPI and told not to, it never tidies up.
[[maybe_unused]] const bool is_started = H5dont_atexit() >= 0 && H5open() >= 0;

}  // namespace

Handle file_access() {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  Handle access = H5Pcreate(H5P_FILE_ACCESS);
  H5Pset_file_locking(access, false, true);
  // HDF5 2 would choose structures that carry the time, and perhaps some that ParaView cannot read.
  H5Pset_libver_bounds(access, H5F_LIBVER_EARLIEST, H5F_LIBVER_V110);
  return access;
}

Handle open_to_read(const std::filesystem::path& path) {
  // A process can open a file twice only with the same locking. So this tries the usual kind, which
  // h5py has, and then none, which suits weft's writers and file systems without locks.
  const Handle unlocked = file_access();  // which also quietens the first try
  const hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
  return file >= 0 ? file : H5Fopen(path.c_str(), H5F_ACC_RDONLY, unlocked);
}

Handle plain_space(std::int64_t rows, int columns) {
  return H5Screate_simple(columns > 0 ? 2 : 1, extent_of(rows, columns).data(), nullptr);
}

void select_rows(hid_t space, std::int64_t first, std::int64_t rows, int columns) {
  if (rows == 0) {
    H5Sselect_none(space);
  } else {
    H5Sselect_hyperslab(space, H5S_SELECT_SET, extent_of(first, 0).data(), nullptr,
                        extent_of(rows, columns).data(), nullptr);
  }
}

std::optional<std::int64_t> whole_attribute(hid_t file, const std::string& object,
                                            const std::string& name) {
  const Handle attribute =
      H5Aopen_by_name(file, object.c_str(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT);
  std::int64_t value = 0;
  if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) != 1 ||
      H5Aread(attribute, H5T_NATIVE_INT64, &value) < 0)
    return std::nullopt;
  return value;
}

void require_known_format(const std::filesystem::path& file, std::int64_t format) {
  if (format <= series_format) return;
  throw InputError(
      fmt::format("{}: this has format {}, and this weft reads up to {}; use a newer weft",
                  file.string(), format, series_format));
}

}  // namespace weft
