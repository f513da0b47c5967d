#pragma once

#include <pybind11/pybind11.h>

#include "framework/core/setting.hpp"
#include "framework/geometry/mesh.hpp"
#include "framework/parallel/comm.hpp"

namespace weft {

namespace py = pybind11;

/// Numbers on their way to `numpy.asarray`. They cross as buffers, so that one build serves any
/// version of NumPy.
struct Array {
  std::vector<std::byte> bytes;
  bool is_whole = false;
  std::vector<py::ssize_t> shape;
};

/// `Item` is made of `Number`s, and has the shape `each`.
template <class Number, class Item>
Array to_array(const std::vector<Item>& items, std::vector<py::ssize_t> each = {}) {
  static_assert(sizeof(Number) == 8);
  const std::span<const std::byte> bytes = std::as_bytes(std::span(items));
  auto count = static_cast<py::ssize_t>(bytes.size() / sizeof(Number));
  for (const py::ssize_t length : each) count /= length;
  each.insert(each.begin(), count);
  return {{bytes.begin(), bytes.end()}, std::is_integral_v<Number>, std::move(each)};
}

/// Copies a contiguous array, which the package has already given the right type and shape.
template <class Item>
std::vector<Item> from_array(const py::handle& array) {
  const py::buffer_info info = py::reinterpret_borrow<py::buffer>(array).request();
  const auto* const first = static_cast<const Item*>(info.ptr);
  return {first, first + info.size * info.itemsize / sizeof(Item)};
}

/// Converts a `weft.Mesh`.
Mesh to_mesh(const py::handle& mesh);

/// Converts dictionaries, lists, numbers, strings and meshes. Messages will name `origin`.
Value to_value(const py::handle& object, const std::string& origin);

/// Returns all ranks. MPI starts at the first call, so that reading files does not need it.
Comm world();

void bind_series(py::module_& module);
void bind_simulation(py::module_& module);
void bind_recording(py::module_& module);
void bind_plugins(py::module_& module);
void bind_wrinkles(py::module_& module);

}  // namespace weft
