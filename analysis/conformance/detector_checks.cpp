#include <fmt/format.h>

#include <set>

#include "analysis/conformance/conformance.hpp"

namespace weft {
namespace {

/// Boxes that share a drift and have a little motion of their own. Some are flat, and a few huge.
void scatter(ElementGroup& group, int count, std::uint64_t seed, bool all_fresh) {
  group.elements.resize(count);
  group.ids.resize(count);
  group.boxes.clear();
  group.fresh.clear();
  for (int e = 0; e < count; ++e) {
    const Vec3 place = noise_vector(seed, e),
               from{100 + place.x, place.y, seed % 3 == 0 ? 0 : place.z / 4};
    const Vec3 to = from + Vec3{0, 0.5, -3} + 0.1 * noise_vector(seed + 1000, e);
    group.boxes.push_back(
        SweptBox::around(from, to, e % 97 == 96 ? 40 : 0.05 * (1 + noise(seed + 2000, e))));
    group.fresh.push_back(all_fresh || e % 5 == 0 ? 1 : 0);
  }
  ++group.elements_revision;
  ++group.boxes_revision;
}

std::string compare_with_all_pairs(Detector& detector, const ElementGroups& groups) {
  const std::array all{&groups.own, &groups.obstacles, &groups.foreign};
  std::set<std::tuple<const ElementGroup*, int, int>> found;
  std::string failure;
  detector.find(groups, [&](const ElementGroup& other, std::span<const ElementPair> pairs) {
    for (auto [a, b] : pairs) {
      if (&other == &groups.own && a > b) std::swap(a, b);
      if (a < 0 || b < 0 || a >= std::ssize(groups.own.boxes) || b >= std::ssize(other.boxes) ||
          (&other == &groups.own && a == b))
        failure = fmt::format("it reports {} and {}, which are no pair", a, b);
      if (!found.emplace(&other, a, b).second)
        failure = fmt::format("it reports {} and {} twice", a, b);
    }
  });
  for (int g = 0; g < 3; ++g) {
    for (int a = 0; a < std::ssize(groups.own.boxes); ++a) {
      for (int b = g == 0 ? a + 1 : 0; b < std::ssize(all[g]->boxes); ++b) {
        if ((groups.own.fresh[a] | all[g]->fresh[b]) != 0 &&
            overlap(groups.own.boxes[a], all[g]->boxes[b]) && !found.contains({all[g], a, b}))
          return fmt::format("it misses own element {} against {} element {}", a,
                             std::array{"own", "obstacle", "foreign"}[g], b);
      }
    }
  }
  return failure;
}

/// Drops ever smaller runs of boxes, for as long as a new detector still fails on the rest.
void shrink(const Subject& subject, ElementGroups& groups) {
  const auto fails = [&] {
    return !compare_with_all_pairs(*make_plugin<Detector>(subject.name), groups).empty();
  };
  // A fault that needs the searches before this one cannot be shown by one input.
  if (!fails()) return;
  for (std::ptrdiff_t run = std::ssize(groups.own.boxes); run > 0; run /= 2) {
    for (ElementGroup* const group : {&groups.foreign, &groups.obstacles, &groups.own}) {
      for (std::ptrdiff_t first = 0; first < std::ssize(group->boxes);) {
        const ElementGroup before = *group;
        const auto drop = [&](auto& list) {
          list.erase(list.begin() + first, list.begin() + std::min(first + run, std::ssize(list)));
        };
        drop(group->elements);
        drop(group->ids);
        drop(group->boxes);
        drop(group->fresh);
        if (fails()) continue;
        *group = before;
        first += run;
      }
    }
  }
}

Json boxes_of(const ElementGroup& group) {
  Json list = Json::array();
  for (std::size_t e = 0; e < group.boxes.size(); ++e) {
    const auto corners = [](Float8 b) {
      return Json{std::array<float, 3>{b[0], b[1], b[2]}, std::array{-b[4], -b[5], -b[6]}};
    };
    list.push_back({{"start", corners(group.boxes[e].start)},
                    {"end", corners(group.boxes[e].end)},
                    {"fresh", group.fresh[e] != 0}});
  }
  return list;
}

std::string reports_overlaps(const Subject& subject) {
  const std::unique_ptr<Detector> detector = make_plugin<Detector>(subject.name);
  ElementGroups groups;
  std::uint64_t seed = 0;
  for (const auto [own, obstacles, foreign] : {std::array{0, 5, 0},
                                               {1, 0, 0},
                                               {90, 100, 0},
                                               {600, 100, 200},
                                               {600, 100, 200},
                                               {90, 0, 300}}) {
    const bool all_fresh = seed % 2 == 0;
    scatter(groups.own, own, ++seed, all_fresh);
    scatter(groups.obstacles, obstacles, ++seed, all_fresh);
    scatter(groups.foreign, foreign, ++seed, all_fresh);
    const std::string failure = compare_with_all_pairs(*detector, groups);
    if (failure.empty()) continue;
    shrink(subject, groups);
    const std::string smaller =
        compare_with_all_pairs(*make_plugin<Detector>(subject.name), groups);
    return (smaller.empty() ? failure : smaller) +
           subject.save("overlaps", {{"own", boxes_of(groups.own)},
                                     {"obstacles", boxes_of(groups.obstacles)},
                                     {"foreign", boxes_of(groups.foreign)}});
  }
  return "";
}

std::vector<std::array<VertexId, 4>> contact_ids(Simulation& simulation) {
  std::vector<std::array<VertexId, 4>> ids;
  for (const Contact& contact : simulation.pairs().contacts(simulation.state().x))
    std::ranges::transform(contact.pair.vertices, ids.emplace_back().begin(),
                           [&](LocalIndex v) { return simulation.pairs().surface()[v].vertex.id; });
  return ids;
}

const char* const detector_scene = R"([[cloth]]
    grid = { size = [0.12, 0.1], vertices = [13, 10] }
    repeat = { count = 2, translate = [0, 0, 0.004] }
    [[obstacle]]
    sphere = { center = [0, 0, -0.05], radius = 0.05 })";

/// With no backup.
std::string gives_crossings(const Subject& subject) {
  const auto simulation = subject.simulate(subject.comm, detector_scene);
  const auto crossings_by = [&](const std::string& name) {
    const std::optional<BadStart> bad =
        check_start(simulation->model(), simulation->state().x, *make_plugin<Detector>(name),
                    simulation->pairs());
    return bad ? bad->message : "nothing crosses";
  };
  for (std::uint64_t seed = 0; const double size : {0.002, 0.003, 0.004, 0.01}) {
    crumple(*simulation, size, ++seed);
    if (const std::string found = crossings_by(subject.name), expected = crossings_by("brute");
        found != expected)
      return fmt::format("it says that {}, where {}", found, expected);
  }
  return "";
}

std::string gives_contacts(const Subject& subject) {
  const auto tested = subject.simulate(subject.comm, detector_scene),
             brute = subject.simulate(subject.comm, detector_scene, {"collision.detector=brute"});
  std::string failure;
  for (std::uint64_t seed = 0; const double size : {0.01, 1e-4, 4e-4, 4e-4, 0.003}) {
    crumple(*tested, size, ++seed);
    crumple(*brute, size, seed);
    const auto found = contact_ids(*tested), expected = contact_ids(*brute);
    if (found != expected)
      failure = fmt::format("a crumple has {} contacts on a rank, and it finds {}", expected.size(),
                            found.size());
  }
  return failure;
}

}  // namespace

std::vector<ConformanceCheck> detector_checks() {
  return {{"reports each overlap once", reports_overlaps},
          {"finds the crossings that brute force does", gives_crossings},
          {"gives the contacts that brute force does", gives_contacts}};
}

}  // namespace weft
