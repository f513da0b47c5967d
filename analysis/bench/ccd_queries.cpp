#include "analysis/bench/ccd_queries.hpp"

#include <fmt/format.h>
#include <gmpxx.h>

#include <algorithm>
#include <optional>
#include <sstream>

#include "framework/core/error.hpp"
#include "framework/core/text.hpp"
#include "io/files.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t most_bytes = 1 << 30;
// Enough for any double.
constexpr std::size_t most_digits = 400;

std::optional<PairKind> kind_of(const fs::path& file) {
  std::optional<PairKind> found;
  for (const fs::path& part : absolute(file).lexically_normal().parent_path()) {
    for (const PairKind kind : {PairKind::point_triangle, PairKind::edge_edge}) {
      if (lower_case(part.string()) == folder_for(kind)) found = kind;
    }
  }
  return found;
}

/// The point and the truth. Throws `InputError`, without the place.
std::pair<Vec3, bool> parse_row(const std::string& line) {
  std::vector<mpz_class> numbers;
  std::istringstream cells(line);
  for (std::string cell; std::getline(cells, cell, ',') && numbers.size() < 8;) {
    const std::size_t first = cell.find_first_not_of(" \t\"+"),
                      last = cell.find_last_not_of(" \t\"");
    cell = first == std::string::npos ? "" : cell.substr(first, last + 1 - first);
    if (cell.size() > most_digits || cell.find_first_of(" \t") != std::string::npos ||
        numbers.emplace_back().set_str(cell, 10) != 0)
      throw InputError(fmt::format("found '{}'; give a whole number of up to {} digits",
                                   printable(cell), most_digits));
  }
  if (numbers.size() != 7 || numbers[6] < 0 || numbers[6] > 1)
    throw InputError(
        "a row is x, y and z as numerator and denominator, and then 0 or 1; complete it");
  Vec3 point;
  for (int axis = 0; axis < 3; ++axis) {
    if (numbers[2 * axis + 1] == 0 || abs(numbers[2 * axis]) > abs(numbers[2 * axis + 1]) << 100)
      throw InputError("a coordinate has a denominator of 0, or is over 1e30; correct it");
    mpq_class ratio(numbers[2 * axis], numbers[2 * axis + 1]);
    ratio.canonicalize();
    point[axis] = ratio.get_d();
  }
  return {point, numbers[6] == 1};
}

void read_query_file(const fs::path& file, std::vector<StoredQuery>& queries) {
  const std::optional<PairKind> kind = kind_of(file);
  if (!kind)
    throw InputError(file.string() +
                     ": the kind of these queries is unknown; put the file in a folder named "
                     "vertex-face or edge-edge");
  std::string text = decode_text(read_file(file, most_bytes));
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  std::istringstream lines(text);
  std::int64_t number = 0, rows = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    line.erase(line.find_last_not_of(" \t\r") + 1);
    if (line.empty() || line.starts_with('#')) continue;
    try {
      const auto [point, collides] = parse_row(line);
      if (rows % 8 == 0) queries.push_back({*kind, {}, {}, collides});
      if (collides != queries.back().collides)
        throw InputError("the truth changes within a query; check that each has eight rows");
      (rows % 8 < 4 ? queries.back().start : queries.back().end)[rows % 4] = point;
      ++rows;
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}:{}: {}", file.string(), number, error.what()));
    }
  }
  if (rows % 8 != 0)
    throw InputError(fmt::format("{}:{}: the last query has {} rows; give it eight", file.string(),
                                 number, rows % 8));
}

}  // namespace

std::vector<StoredQuery> read_queries(const fs::path& path) {
  std::error_code error;
  std::vector<fs::path> files;
  if (!is_directory(path, error)) files.push_back(path);
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(
           path, fs::directory_options::skip_permission_denied, error)) {
    if (lower_case(entry.path().extension().string()) == ".csv" &&
        !entry.path().filename().string().starts_with('.') && kind_of(entry))
      files.push_back(entry);
  }
  if (!exists(path, error))
    throw InputError(path.string() + ": there is no such file or folder; check the path");
  std::ranges::sort(files);
  std::vector<StoredQuery> queries;
  for (const fs::path& file : files) read_query_file(file, queries);
  if (queries.empty())
    throw InputError(
        path.string() +
        ": there are no queries here; name a folder with CSV files under vertex-face or edge-edge");
  return queries;
}

std::string query_rows(const StoredQuery& query) {
  std::string text;
  for (const PairPoints& points : {query.start, query.end}) {
    for (const Vec3& point : points) {
      for (int axis = 0; axis < 3; ++axis) {
        const mpq_class ratio(point[axis]);
        text += ratio.get_num().get_str() + "," + ratio.get_den().get_str() + ",";
      }
      text += query.collides ? "1\n" : "0\n";
    }
  }
  return text;
}

const char* folder_for(PairKind kind) {
  return kind == PairKind::edge_edge ? "edge-edge" : "vertex-face";
}

}  // namespace weft
