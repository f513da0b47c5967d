#include "analysis/runs/stored_record.hpp"

#include "io/files.hpp"
#include "io/series/hdf5.hpp"

namespace weft {

Json read_record(const std::filesystem::path& folder) {
  constexpr std::uintmax_t most_bytes = 256 << 20;
  constexpr int deepest = 64;
  const std::filesystem::path path = folder / "run.json";
  std::error_code error;
  if (!exists(path, error))
    throw InputError(path.string() + ": there is no such file; name a run directory");
  const auto watch_depth = [&](int depth, Json::parse_event_t, Json&) {
    if (depth > deepest) refuse_record(folder);
    return true;
  };
  Json record = Json::parse(decode_text(read_file(path, most_bytes)), watch_depth, false);
  if (!record.contains("format") || !record["format"].is_number_integer()) refuse_record(folder);
  require_known_format(path, record["format"]);
  return record;
}

void refuse_record(const std::filesystem::path& folder) {
  throw InputError(
      (folder / "run.json").string() +
      ": this is damaged, or not from weft; copy it again, or have 'weft resume' write it anew");
}

}  // namespace weft
