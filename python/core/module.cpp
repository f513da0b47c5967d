
#include "analysis/resources.hpp"
#include "framework/core/plugin_library.hpp"
#include "framework/parallel/launch.hpp"
#include "framework/parallel/warning.hpp"
#include "python/core/bindings.hpp"

namespace weft {
namespace {

std::optional<MpiSession>& session() {
  static std::optional<MpiSession> started;
  return started;
}

void start_mpi() {
  if (!session()) {
    refuse_unjoined_tasks();
    session().emplace();
    // By then no simulation is left.
    Py_AtExit([] { session().reset(); });
  }
  refuse_unjoined_tasks();
}

/// Asks `MPI_Comm_rank` or `MPI_Comm_size`. Unlike the first use of `world`, this is not
/// collective.
int ask_about_world(int (*question)(MPI_Comm, int*)) {
  start_mpi();
  int answer = 0;
  question(MPI_COMM_WORLD, &answer);
  return answer;
}

py::buffer_info buffer_of(Array& array) {
  std::vector<py::ssize_t> strides(array.shape.size(), 8);
  for (std::size_t k = strides.size(); k-- > 1;) strides[k - 1] = strides[k] * array.shape[k];
  return {array.bytes.data(),      8,           array.is_whole ? "l" : "d",
          std::ssize(array.shape), array.shape, strides};
}

/// The classes are those of `weft.errors`.
// NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11's signature
void translate(std::exception_ptr thrown) {
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const Error& error) {
    const py::object type =
        py::module_::import("weft.errors")
            .attr(error.status() == ExitStatus::bad_input ? "InputError" : "RunError");
    PyErr_SetObject(type.ptr(), py::bytes(error.what()).attr("decode")("utf-8", "replace").ptr());
  }
}

void pass_on_warning(const std::string& message) {
  const py::gil_scoped_acquire lock;
  py::module_::import("weft.errors")
      .attr("pending")
      .attr("append")(py::bytes(message).attr("decode")("utf-8", "replace"));
}

}  // namespace

Comm world() {
  start_mpi();
  return Comm::world();
}

Mesh to_mesh(const py::handle& mesh) {
  const py::object uv = mesh.attr("uv");
  return {from_array<Vec3>(mesh.attr("points")),
          from_array<std::array<VertexId, 3>>(mesh.attr("triangles")),
          uv.is_none() ? std::vector<std::array<Vec2, 3>>() : from_array<std::array<Vec2, 3>>(uv)};
}

Value to_value(const py::handle& object, const std::string& origin) {
  Value value;
  if (py::isinstance<py::bool_>(object)) {
    value = to_value(object.cast<bool>());
  } else if (py::isinstance<py::int_>(object)) {
    value = to_value(object.cast<std::int64_t>());
  } else if (py::isinstance<py::float_>(object)) {
    value = to_value(object.cast<double>());
  } else if (py::isinstance<py::str>(object)) {
    value = to_value(object.cast<std::string>());
  } else if (py::isinstance<py::list>(object)) {
    value.kind = Value::Kind::array;
    for (const py::handle item : object) value.items.push_back(to_value(item, origin));
  } else if (py::isinstance<py::dict>(object)) {
    for (const auto& [key, item] : object.cast<py::dict>())
      value.set(key.cast<std::string>(), to_value(item, origin));
  } else {
    value = to_value("arrays");
    value.attachment = std::make_shared<const Mesh>(to_mesh(object));
  }
  value.origin = origin;
  return value;
}

}  // namespace weft

// NOLINTNEXTLINE(bugprone-macro-parentheses, bugprone-multi-level-implicit-pointer-conversion)
PYBIND11_MODULE(_core, module) {
  using namespace weft;
  py::register_local_exception_translator(translate);
  send_warnings_to(pass_on_warning);
  py::class_<Array>(module, "Array", py::buffer_protocol()).def_buffer(buffer_of);

  module.attr("version") = WEFT_VERSION;
  module.def("installed", [](const std::string& name) { return installed(name).string(); });
  module.def("load_plugins", [](const std::string& path) { load_plugin_library(path); });
  module.def("rank", [] { return ask_about_world(MPI_Comm_rank); });
  module.def("ranks", [] { return ask_about_world(MPI_Comm_size); });
  module.def("abort_other_ranks", [](int status) {
    int ranks = 1;
    if (MpiSession::is_started()) MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (ranks > 1) MPI_Abort(MPI_COMM_WORLD, status);
  });
  bind_series(module);
  bind_simulation(module);
  bind_recording(module);
  bind_plugins(module);
  bind_wrinkles(module);
}
