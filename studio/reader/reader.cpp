#include "studio/reader/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "framework/core/error.hpp"
#include "framework/geometry/mesh_search.hpp"
#include "io/csv.hpp"
#include "io/input_rules.hpp"
#include "io/output/folder_lock.hpp"
#include "objects/cloth/garment_code.hpp"
#include "studio/reader/catalogue.hpp"
#include "studio/reader/flat_pattern.hpp"
#include "studio/reader/stored_run.hpp"

namespace weft {
namespace {

// A plot is no wider than this, so a longer table is thinned to it.
constexpr std::size_t most_plotted_rows = 4000;

std::filesystem::path path_in(const Json& request, const char* key = "path") {
  return confined(request.at(key).get<std::string>());
}

std::int64_t frame_in(const Json& request, const StoredRun& run) {
  const std::int64_t frame = request.at("frame");
  if (frame < 0 || frame >= run.cloth().frame_count())
    throw InputError(fmt::format("the run has no frame {}; open it again", frame));
  return frame;
}

Message summary(const Json& request) {
  const std::filesystem::path folder = path_in(request);
  if (exists(folder / "cloth.vtkhdf")) return StoredRun(folder).summary();
  if (exists(folder / "intersections.obj")) return refused_start(folder);
  if (FolderLock::holder(folder) == FolderLock::Holder::some)
    return Message({{"status", "waiting"}, {"fields", Json::object()}, {"times", Json::array()}});
  throw InputError(request.at("path").get<std::string>() +
                   ": there is no run here; choose a folder that 'weft run' wrote");
}

/// From each vertex of the cloth to the other run's cloth, at the nearest time that it has.
std::vector<float> distances(const StoredRun& run, std::int64_t frame, const StoredRun& other,
                             bool by_vertex) {
  const std::vector<Vec3> points = run.cloth().points(frame);
  Mesh theirs = other.cloth().mesh(other.frame_at(run.cloth().time(frame)));
  std::vector<float> values(points.size());
  if (by_vertex) {
    if (theirs.points.size() != points.size())
      throw InputError("these runs have different vertices; take the distance to the surface");
    std::ranges::transform(points, theirs.points, values.begin(), [](const Vec3& a, const Vec3& b) {
      return static_cast<float>(norm(a - b));
    });
    return values;
  }
  const MeshSearch search(std::move(theirs));
  MeshSearch::Found last;
  std::ranges::transform(points, values.begin(), [&](const Vec3& point) {
    last = search.closest(point, HUGE_VAL, last.place.triangle);
    return static_cast<float>(last.distance);
  });
  return values;
}

Message frame(const Json& request) {
  const StoredRun run(path_in(request));
  const std::int64_t number = frame_in(request, run);
  const std::string field = request.value("field", "");
  Message result(
      {{"kind", "frame"}, {"key", run.shape_key(number)}, {"time", run.cloth().time(number)}});
  result.add("points", run.points(number));
  if (request.contains("other")) {
    result.add("field",
               distances(run, number, StoredRun(path_in(request, "other")), field == "shift"));
  } else if (!field.empty()) {
    result.add("field", run.field(number, field, request.at("column")));
  }
  return result;
}

/// Each group of rows gives its least and its largest value, so that no spike is lost.
std::vector<float> thinned(const std::vector<double>& column) {
  if (column.size() <= most_plotted_rows) return {column.begin(), column.end()};
  const std::size_t group = 2 * column.size() / most_plotted_rows + 1;
  std::vector<float> values;
  for (std::size_t first = 0; first < column.size(); first += group) {
    const auto rows = std::span(column).subspan(first, std::min(group, column.size() - first));
    const auto [least, most] = std::ranges::minmax_element(rows);
    values.insert(values.end(), {static_cast<float>(*std::min(least, most)),
                                 static_cast<float>(*std::max(least, most))});
  }
  return values;
}

Message steps(const Json& request) {
  Message result;
  for (const auto& [name, column] : read_number_table(path_in(request) / "steps.csv"))
    result.add(name, thinned(column));
  return result;
}

Message answer(const Json& request) {
  substitute_inputs({});
  const std::string type = request.at("type");
  if (type == "catalogue") return Message(catalogue());
  if (type == "summary") return summary(request);
  if (type == "frame") return frame(request);
  if (type == "steps") return steps(request);
  if (type == "pattern") return flat_pattern(request);
  if (type == "garment-code")
    return Message(
        Json{{"pattern", to_json(read_garment_code(request.at("path").get<std::string>()))}});
  if (type != "shape" && type != "vertex")
    throw InputError("there is no such question; reload the page");
  const StoredRun run(path_in(request));
  if (type == "shape") return run.shape(frame_in(request, run));
  return Message(Json{{"values", run.values_at(frame_in(request, run), request.at("vertex"),
                                               request.at("triangle"))}});
}

}  // namespace

void answer_questions(int socket) {
  while (const std::optional<std::string> question = receive_message(socket)) {
    Message reply;
    try {
      reply = answer(header_of(*question));
    } catch (const std::exception& error) {
      reply.header["error"] = error.what();
    }
    send_message(socket, reply.bytes());
  }
}

}  // namespace weft
