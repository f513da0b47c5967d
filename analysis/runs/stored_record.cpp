#include "analysis/runs/stored_record.hpp"

#include "io/files.hpp"
#include "io/parse_json.hpp"
#include "io/series/hdf5.hpp"

namespace weft {

Json read_record(const std::filesystem::path& folder) {
  constexpr std::uintmax_t most_bytes = 256 << 20;

  const std::filesystem::path path = folder / "run.json";
  std::error_code error;
  if (!exists(path, error))
    throw InputError(path.string() + ": there is no such file; name a run directory");
  const std::string text = decode_text(read_file(path, most_bytes));
  Json record;
  try {
    record = parse_json<Json>(text);
  } catch (const InputError& problem) {
    throw InputError(path.string() + ": " + problem.what() + "; check that this is the right file");
  } catch (const Json::exception&) {
    refuse_record(folder);
  }
  if (!record.contains("format") || !record["format"].is_number_integer()) refuse_record(folder);
  require_known_format(path, record["format"]);
  return record;
}

double total_wall_seconds(const Json& record) {
  double seconds = 0;
  for (const Json& start : record.at("starts")) seconds += start.at("wall_seconds").get<double>();
  return seconds;
}

void refuse_record(const std::filesystem::path& folder) {
  throw InputError((folder / "run.json").string() +
                   ": this is damaged, or not from weft; copy it again, or remove it and have "
                   "'weft resume' write it anew");
}

}  // namespace weft
