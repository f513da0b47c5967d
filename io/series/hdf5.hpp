#pragma once

#include <hdf5.h>

#include <cstdint>
#include <type_traits>
#include <utility>

namespace weft {

/// Goes up whenever a stored run changes in a way that older readers would get wrong.
inline constexpr int series_format = 1;

/// Owns any HDF5 identifier. A negative one stands for a failure.
class Handle {
 public:
  Handle(hid_t id = H5I_INVALID_HID) : id_(id) {}  // NOLINT(google-explicit-constructor)
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }
  operator hid_t() const { return id_; }  // NOLINT(google-explicit-constructor)

 private:
  hid_t id_;
};

template <class Number>
hid_t hdf5_type() {
  if constexpr (std::is_same_v<Number, double>) return H5T_NATIVE_DOUBLE;
  if constexpr (std::is_same_v<Number, std::int32_t>) return H5T_NATIVE_INT32;
  return H5T_NATIVE_INT64;
}

/// How weft opens every file: quietly, since it words its own errors, and without locks, so that a
/// run can be read while it is written.
inline Handle file_access() {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  Handle access = H5Pcreate(H5P_FILE_ACCESS);
  H5Pset_file_locking(access, false, true);
  return access;
}

}  // namespace weft
