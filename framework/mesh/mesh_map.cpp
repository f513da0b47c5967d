#include "framework/mesh/mesh_map.hpp"

#include <algorithm>
#include <cassert>

namespace weft {
namespace {

using Term = MeshMap::Term;

std::vector<Term> terms_at_home(const Comm& comm, const MeshMap& map, std::int64_t first,
                                const Blocks& blocks, int parts) {
  Mail<Term> mail;
  for (const auto [to, from, weight] : map.terms) {
    assert(to >= 0 && to < parts * map.new_count && from >= 0 && from < parts * map.old_count);
    mail[blocks.home(first + to / parts)].push_back(
        {parts * first + to, parts * first + from, weight});
  }
  std::vector<Term> terms = deliver(comm, std::move(mail));
  for (std::int64_t id = parts * blocks.begin(); id < parts * blocks.end(); ++id) {
    if (id < parts * first) terms.push_back({id, id});
    if (id >= parts * (first + map.new_count))
      terms.push_back({id, id + parts * (map.old_count - map.new_count)});
  }
  const auto key = [](const Term& term) { return std::pair{term.to, term.from}; };
  std::ranges::sort(terms, {}, key);
  terms.erase(std::ranges::unique(terms, {}, key).begin(), terms.end());
  return terms;
}

}  // namespace

MeshMap map_without(const Comm& comm, std::int64_t old_count, std::span<const std::int64_t> lost) {
  MeshMap map{old_count, old_count - std::ssize(lost)};
  const Blocks blocks(comm, old_count);
  for (std::int64_t old = blocks.begin(); old < blocks.end(); ++old) {
    if (const std::int64_t number = number_without(lost, old); number >= 0)
      map.terms.push_back({number, old});
  }
  return map;
}

std::int64_t number_without(std::span<const std::int64_t> lost, std::int64_t old) {
  const auto next = std::ranges::lower_bound(lost, old);
  return next != lost.end() && *next == old ? -1 : old - (next - lost.begin());
}

MeshTransfer::MeshTransfer(const Comm& comm, const MeshMap& map, std::int64_t first,
                           std::int64_t total, int parts)
    : blocks_(comm, total + map.new_count - map.old_count),
      parts_(parts),
      terms_(terms_at_home(comm, map, first, blocks_, parts)),
      route_(comm, total, first_indices(terms_.size()),
             [&](LocalIndex k) { return terms_[k].from / parts; }) {}

std::vector<double> MeshTransfer::carry(std::span<const double> block, int width) const {
  const int row = parts_ * width;
  std::vector<double> sources(terms_.size() * row), rows(blocks_.size() * row);
  route_.fetch<double>(block, row, sources);
  for (auto source = sources.begin(); const auto [to, from, weight] : terms_) {
    for (int k = 0; k < width; ++k)
      rows[(to - parts_ * blocks_.begin()) * width + k] +=
          weight * source[from % parts_ * width + k];
    source += row;
  }
  return rows;
}

std::vector<std::int64_t> MeshTransfer::main_sources() const {
  std::vector<std::int64_t> sources(blocks_.size(), -1);
  std::vector<double> heaviest(sources.size());
  for (const auto [to, from, weight] : terms_) {
    if (weight <= heaviest[to - blocks_.begin()]) continue;
    heaviest[to - blocks_.begin()] = weight;
    sources[to - blocks_.begin()] = from;
  }
  return sources;
}

}  // namespace weft
