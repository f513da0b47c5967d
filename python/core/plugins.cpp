#include <mpi.h>

#include "analysis/conformance/conformance.hpp"
#include "python/core/bindings.hpp"
#include "python/core/interruptible.hpp"

namespace weft {
namespace {

/// Calls Python from inside a step. Other ranks may be waiting for this one, and cannot be told of
/// an exception, so on several ranks one ends them all.
void call_python(const std::function<void()>& work) {
  const py::gil_scoped_acquire lock;
  try {
    work();
  } catch (py::error_already_set& error) {
    if (error.matches(PyExc_KeyboardInterrupt)) throw Stopped("stopped by SIGINT");
    if (world().size() == 1) throw CollectiveError(ExitStatus::failed, error.what());
    error.discard_as_unraisable("a plugin");
    MPI_Abort(MPI_COMM_WORLD, static_cast<int>(ExitStatus::failed));
  }
}

/// Holds a Python object for a plugin, which is made and destroyed where the GIL may not be held.
class Instance {
 public:
  explicit Instance(py::handle make) {
    call_python([&] { object_ = make(); });
  }
  ~Instance() {
    const PyGILState_STATE lock = PyGILState_Ensure();
    Py_XDECREF(object_.release().ptr());
    PyGILState_Release(lock);
  }
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;

  const py::object& operator*() const { return object_; }

 private:
  py::object object_;
};

class PythonDetector final : public Detector {
 public:
  explicit PythonDetector(py::handle make) : find_(make) {}

  void find(const ElementGroups& groups, const PairSink& sink) override {
    for (const ElementGroup* other : {&groups.own, &groups.obstacles, &groups.foreign}) {
      if (groups.own.boxes.empty() || other->boxes.empty()) continue;
      std::vector<std::array<std::int64_t, 2>> found;
      call_python([&] {
        found = from_array<std::array<std::int64_t, 2>>(
            (*find_)(hulls_of(groups.own), other == &groups.own ? py::none() : hulls_of(*other)));
      });
      std::vector<ElementPair> pairs;
      pairs.reserve(found.size());
      for (const auto [a, b] : found)
        pairs.push_back({static_cast<std::int32_t>(a), static_cast<std::int32_t>(b)});
      sink(*other, pairs);
    }
  }

 private:
  static py::object hulls_of(const ElementGroup& group) {
    std::vector<Box> hulls(group.boxes.size());
    std::ranges::transform(group.boxes, hulls.begin(), &SweptBox::hull);
    return py::cast(to_array<double>(hulls, {2, 3}));
  }

  Instance find_;
};

class PythonCcd final : public Ccd {
 public:
  explicit PythonCcd(py::handle make) : safe_times_(make) {}

  void safe_times(std::span<const CcdQuery> queries, std::span<double> times) const override {
    if (queries.empty()) return;
    std::vector<std::int64_t> kinds;
    std::vector<PairPoints> x, moves;
    std::vector<Vec2> distances;
    for (const CcdQuery& query : queries) {
      kinds.push_back(static_cast<std::int64_t>(query.kind));
      x.push_back(query.x);
      moves.push_back(query.move);
      distances.push_back({query.least, query.enough});
    }
    call_python([&] {
      std::ranges::copy(from_array<double>((*safe_times_)(
                            to_array<std::int64_t>(kinds), to_array<double>(x, {4, 3}),
                            to_array<double>(moves, {4, 3}), to_array<double>(distances, {2}))),
                        times.begin());
    });
  }

 private:
  Instance safe_times_;
};

/// The catalogue outlives the interpreter, so it keeps `make` for good.
template <class Interface, class Plugin>
void add_plugin(const std::string& name, const std::string& summary, py::object make,
                const Abilities& abilities) {
  const auto configure = [kept = make.release()](const Setting& table) -> std::any {
    table.allow({"type"});
    return Factory<Interface>([kept] { return std::make_unique<Plugin>(kept); });
  };
  detail::add_plugin(Interface::kind, name, {summary, abilities, {}, configure});
  if (const std::string clash = detail::take_clash(); !clash.empty()) throw InputError(clash);
}

std::vector<std::pair<std::string, std::string>> check_plugin(const std::string& kind,
                                                              const std::string& name,
                                                              const std::string& folder) {
  if (!plugins().contains(kind) || !plugins().at(kind).contains(name))
    throw InputError("there is no " + kind + " '" + name + "'; register it first");
  const Subject subject{world(), kind, name, folder};
  std::vector<std::pair<std::string, std::string>> results;
  interruptible([&] {
    for (const ConformanceCheck& check : checks_for(subject))
      results.emplace_back(check.promise, failure_of(check, subject));
  });
  return results;
}

}  // namespace

void bind_plugins(py::module_& module) {
  module.def("add_detector",
             [](const std::string& name, const std::string& summary, py::object make) {
               add_plugin<Detector, PythonDetector>(name, summary, std::move(make), {});
             });
  module.def("add_ccd", [](const std::string& name, const std::string& summary, py::object make,
                           bool keeps_distance) {
    add_plugin<Ccd, PythonCcd>(name, summary, std::move(make),
                               {keeps_distance ? Words{Ccd::keeps_distance} : Words{}});
  });
  module.def("check_plugin", check_plugin);
}

}  // namespace weft
