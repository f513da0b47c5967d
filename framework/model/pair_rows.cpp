#include "framework/model/pair_rows.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_set>

#include "framework/model/routes.hpp"

namespace weft {
namespace {

using Row = std::span<const double>;

std::vector<Row> rows_of(std::span<const double> values, std::size_t width) {
  std::vector<Row> rows(values.size() / width);
  for (std::size_t k = 0; k < rows.size(); ++k) rows[k] = values.subspan(k * width, width);
  return rows;
}

/// Obstacles have the highest ids, so this one is cloth.
VertexId lowest_id(Row row) { return static_cast<VertexId>(std::ranges::min(row.first(4))); }

bool key_is_less(Row a, Row b) {
  return std::ranges::lexicographical_compare(a.first(pair_key_size), b.first(pair_key_size));
}

/// With one row of each key.
template <class Less>
std::vector<double> sorted(const std::vector<double>& values, int width, Less less) {
  std::vector<Row> rows = rows_of(values, width);
  std::ranges::sort(rows, less);
  std::vector<double> joined;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if (k == 0 || less(rows[k - 1], rows[k]))
      joined.insert(joined.end(), rows[k].begin(), rows[k].end());
  }
  return joined;
}

/// Sends each row to `rank_for(id)` of each of its cloth vertices, unless that is negative.
template <class RankFor>
std::vector<double> send(const Model& model, std::span<const double> values, int width,
                         RankFor rank_for) {
  Mail<double> mail;
  for (const Row row : rows_of(values, width)) {
    std::set<int> ranks;
    for (const double number : row.first(4)) {
      if (const auto id = static_cast<VertexId>(number); id < model.mesh_vertex_count)
        ranks.insert(rank_for(row, id));
    }
    for (const int rank : ranks) {
      if (rank >= 0) mail[rank].insert(mail[rank].end(), row.begin(), row.end());
    }
  }
  return deliver(model.comm, std::move(mail));
}

}  // namespace

std::vector<double> sort_pair_rows(const Model& model, std::span<const double> rows, int width) {
  std::unordered_set<VertexId> owned;
  for (LocalIndex v = 0; v < model.owned_count(); ++v) owned.insert(model.mesh.vertices[v].id);
  const Blocks blocks(model.comm, model.mesh_vertex_count);
  const auto home = [&](Row row, VertexId id) {
    return id == lowest_id(row) && owned.contains(id) ? blocks.home(id) : -1;
  };
  return sorted(send(model, rows, width, home), width, [](Row a, Row b) {
    return lowest_id(a) != lowest_id(b) ? lowest_id(a) < lowest_id(b) : key_is_less(a, b);
  });
}

std::vector<double> deal_pair_rows(const Model& model, std::span<const double> rows, int width) {
  const Blocks blocks(model.comm, model.mesh_vertex_count);
  const std::vector<int> owners =
      vertex_route(model, Held::own).collect([&](LocalIndex) { return model.comm.rank(); });
  const std::vector<double> at_homes =
      send(model, rows, width, [&](Row, VertexId id) { return blocks.home(id); });
  const auto owner = [&](Row, VertexId id) {
    return blocks.home(id) == model.comm.rank() ? owners[id - blocks.begin()] : -1;
  };
  return sorted(send(model, at_homes, width, owner), width, key_is_less);
}

bool are_pair_rows(const Model& model, std::span<const double> rows, int width) {
  const auto is_id = [](double number) {
    return number >= 0 && number < 0x1p53 && number == std::floor(number);
  };
  return width >= pair_key_size && std::ranges::all_of(rows_of(rows, width), [&](Row row) {
           return std::ranges::all_of(row.first(4), is_id) &&
                  lowest_id(row) < model.mesh_vertex_count;
         });
}

}  // namespace weft
