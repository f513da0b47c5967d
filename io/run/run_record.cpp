#include "io/run/run_record.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "framework/model/capacity.hpp"
#include "io/files.hpp"
#include "io/series/hdf5.hpp"

namespace weft {
namespace {

using Json = nlohmann::ordered_json;

struct RankRecord {
  std::int64_t owned_vertices, ghost_vertices, peak_memory_bytes;
  Traffic sent;
  std::array<double, phase_names.size()> seconds;
};

Json to_json(const Value& value) {
  using enum Value::Kind;
  if (value.kind == flag) return value.integer != 0;
  if (value.kind == integer) return value.integer;
  if (value.kind == number) return value.number;
  if (value.kind == text) return value.text;
  Json items = value.kind == array ? Json::array() : Json::object();
  for (const Value& item : value.items)
    (value.kind == array ? items.emplace_back() : items[item.key]) = to_json(item);
  return items;
}

Json versions() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  const std::string mpi = text.data();
  return {{"weft", WEFT_VERSION},
          {"compiler", __VERSION__},
          {"mpi", mpi.substr(0, mpi.find_first_of(",\n"))},
          {"petsc", WEFT_PETSC_VERSION},
          {"hdf5", fmt::format("{}.{}.{}", H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE)}};
}

Json phase_seconds(const std::vector<RankRecord>& ranks) {
  Json phases;
  for (std::size_t phase = 0; phase < phase_names.size(); ++phase) {
    double least = HUGE_VAL, most = 0, sum = 0;
    for (const RankRecord& rank : ranks) {
      least = std::min(least, rank.seconds[phase]);
      most = std::max(most, rank.seconds[phase]);
      sum += rank.seconds[phase];
    }
    phases[phase_names[phase]] = {
        {"min", least}, {"mean", sum / static_cast<double>(ranks.size())}, {"max", most}};
  }
  return phases;
}

}  // namespace

void write_run_record(const std::filesystem::path& folder, const Simulation& simulation,
                      const std::string& status, const std::string& message) {
  const Model& model = simulation.model();
  const auto ghosts = static_cast<std::int64_t>(model.mesh.halo.ghost_count() +
                                                simulation.pairs().surface().guest_count());
  const auto owned = std::span(model.mesh.vertices).first(model.owned_count());
  const RankRecord mine{std::ranges::count(owned, false, &Vertex::is_edge), ghosts, peak_memory(),
                        model.comm.traffic(), simulation.profile().seconds()};
  const std::vector<RankRecord> ranks = model.comm.all_gather<RankRecord>({&mine, 1});
  on_root(model.comm, [&] {
    Json record{{"format", series_format}, {"status", status}};
    if (!message.empty()) record["message"] = message;
    record["ranks"] = ranks.size();
    record["scene_file"] = model.scene.file;
    record["scene"] = to_json(model.scene.resolved);
    for (const Object& object : model.objects) {
      record["objects"].push_back(
          {{"name", object.name},
           {"kind", object.kind == Object::Kind::cloth ? "cloth" : "obstacle"}});
    }
    record["versions"] = versions();
    record["wall_seconds"] = simulation.profile().elapsed();
    record["seconds"] = phase_seconds(ranks);
    for (const RankRecord& rank : ranks) {
      record["per_rank"].push_back({{"owned_vertices", rank.owned_vertices},
                                    {"ghost_vertices", rank.ghost_vertices},
                                    {"peak_memory_bytes", rank.peak_memory_bytes},
                                    {"bytes_sent", rank.sent.bytes},
                                    {"messages_sent", rank.sent.messages}});
    }
    write_file(folder / "run.json",
               record.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
  });
}

}  // namespace weft
