#include "analysis/runs/yielding_objects.hpp"

#include "analysis/runs/stored_record.hpp"
#include "framework/core/text.hpp"
#include "io/series/npz.hpp"
#include "io/series/run_files.hpp"

namespace weft {

std::set<int> yielding_objects(const std::filesystem::path& series) {
  std::error_code error;
  if (is_regular_file(series, error) && lower_case(series.extension().string()) == ".npz")
    return yielding_in_npz(series);
  if (!exists(series / record_file, error)) return {};
  const Json record = read_record(series),
             obstacles = record.value(Json::json_pointer("/scene/obstacle"), Json::array());
  const auto first = std::ssize(record.value("objects", Json::array())) - std::ssize(obstacles);
  std::set<int> objects;
  for (int k = 0; k < std::ssize(obstacles); ++k) {
    if (obstacles[k].value("yields", false)) objects.insert(static_cast<int>(first) + k);
  }
  return objects;
}

}  // namespace weft
