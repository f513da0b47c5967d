#include <fmt/format.h>

#include "analysis/conformance/conformance.hpp"

namespace weft {
namespace {

constexpr int trials = 600;

CcdQuery random_query(int trial, PairKind kind) {
  CcdQuery query{kind, {}, {}};
  for (int k = 0; k < 4; ++k) {
    const int point = kind == PairKind::point_edge ? std::min(k, 2) : k;
    query.x[k] = noise_vector(point, trial);
    query.move[k] = 2 * noise_vector(4 + point, trial);
  }
  return query;
}

double safe_time(const Ccd& ccd, const CcdQuery& query) {
  double time = -1;
  ccd.safe_times({&query, 1}, {&time, 1});
  return time;
}

double distance_at(const CcdQuery& query, double t) {
  return norm(closest(query.kind, moved(query.x, query.move, t)).separation);
}

/// One query is as small as an input gets.
std::string save(const Subject& subject, const std::string& check, const CcdQuery& query) {
  constexpr std::array kinds{"point and triangle", "two edges", "point and edge"};
  Json input{{"kind", kinds.at(static_cast<int>(query.kind))},
             {"least", query.least},
             {"enough", query.enough}};
  for (int k = 0; k < 4; ++k) {
    input["x"].push_back({query.x[k].x, query.x[k].y, query.x[k].z});
    input["move"].push_back({query.move[k].x, query.move[k].y, query.move[k].z});
  }
  return subject.save(check, input);
}

std::string finds_crossings(const Subject& subject) {
  const std::unique_ptr<Ccd> ccd = make_plugin<Ccd>(subject.name);
  for (int trial = 0; trial < trials; ++trial) {
    CcdQuery query =
        random_query(trial, trial % 2 == 0 ? PairKind::point_triangle : PairKind::edge_edge);
    const auto [t, u, v] = Vec3{0.5, 0.25, 0.25} + 0.2 * noise_vector(9, trial);
    const auto [a, b, c, d] = moved(query.x, query.move, t);
    const bool edges = query.kind == PairKind::edge_edge;
    const Vec3 miss = edges ? a + u * (b - a) - c - v * (d - c) : a - b - u * (c - b) - v * (d - b);
    for (int k = 0; k < (edges ? 2 : 1); ++k) query.x[k] -= miss;
    if (const double time = safe_time(*ccd, query); !(time >= 0 && time <= t + 1e-9))
      return fmt::format("pair {} meets at {:.6g}, and it gives {:.6g}", trial, t, time) +
             save(subject, "crossing", query);
  }
  return "";
}

std::string passes_distant_pairs(const Subject& subject) {
  const std::unique_ptr<Ccd> ccd = make_plugin<Ccd>(subject.name);
  for (int trial = 0; trial < trials; ++trial) {
    const CcdQuery query = random_query(trial, static_cast<PairKind>(trial % 3));
    // No vertex moves by more than 0.007 between two samples.
    double least = HUGE_VAL;
    for (int k = 0; k <= 500; ++k) least = std::min(least, distance_at(query, k / 500.0));
    if (least > 0.1 && safe_time(*ccd, query) != 1)
      return fmt::format("it stops pair {}, which stays {:.2g} m apart", trial, least) +
             save(subject, "distant", query);
  }
  return "";
}

std::string keeps_distance(const Subject& subject) {
  const std::unique_ptr<Ccd> ccd = make_plugin<Ccd>(subject.name);
  for (int trial = 0; trial < trials; ++trial) {
    CcdQuery query = random_query(trial, static_cast<PairKind>(trial % 3));
    query.least = 0.02;
    query.enough = 0.03;
    if (distance_at(query, 0) < 2 * query.enough) continue;
    const double time = safe_time(*ccd, query);
    if (!(time > 0 && time <= 1))
      return fmt::format("it gives pair {} the time {}, though that starts far apart", trial,
                         time) +
             save(subject, "distance", query);
    for (int k = 0; k <= 100; ++k) {
      if (distance_at(query, time * k / 100) < query.least * (1 - 1e-9))
        return fmt::format("it lets pair {} within the least distance", trial) +
               save(subject, "distance", query);
    }
  }
  return "";
}

}  // namespace

std::vector<ConformanceCheck> ccd_checks(const Subject& subject) {
  std::vector<ConformanceCheck> checks{{"stops pairs before they cross", finds_crossings},
                                       {"lets distant pairs pass", passes_distant_pairs}};
  if (subject.offers(Ccd::keeps_distance))
    checks.push_back({"keeps the least distance", keeps_distance});
  return checks;
}

}  // namespace weft
