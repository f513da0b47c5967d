#include "solvers/hybrid/particles.hpp"

#include <algorithm>
#include <set>

#include "framework/parallel/sum.hpp"

namespace weft {
namespace {

using Floats = LanesOf<float, Float8>;
using Points = Vector3<Floats>;

Float4 narrow(const Vec3& p) {
  return Float4{static_cast<float>(p.x), static_cast<float>(p.y), static_cast<float>(p.z), 0};
}

Points in_all_lanes(const Vec3& p) { return {narrow(p)[0], narrow(p)[1], narrow(p)[2]}; }

template <class PointAt>
inline Points transposed(PointAt at) {
  const auto pair = [&](int k) {
    return __builtin_shufflevector(at(k), at(k + 4), 0, 1, 2, 3, 4, 5, 6, 7);
  };
  const Float8 a = pair(0), b = pair(1), c = pair(2), d = pair(3);
  const Float8 ab = __builtin_shufflevector(a, b, 0, 8, 1, 9, 4, 12, 5, 13),
               cd = __builtin_shufflevector(c, d, 0, 8, 1, 9, 4, 12, 5, 13);
  const Float8 abz = __builtin_shufflevector(a, b, 2, 10, 3, 11, 6, 14, 7, 15),
               cdz = __builtin_shufflevector(c, d, 2, 10, 3, 11, 6, 14, 7, 15);
  return {Floats(__builtin_shufflevector(ab, cd, 0, 1, 8, 9, 4, 5, 12, 13)),
          Floats(__builtin_shufflevector(ab, cd, 2, 3, 10, 11, 6, 7, 14, 15)),
          Floats(__builtin_shufflevector(abz, cdz, 0, 1, 8, 9, 4, 5, 12, 13))};
}

double stiffness_of(std::span<const Particles::Spring> springs) {
  double sum = 0;
  for (const Particles::Spring& spring : springs) sum += spring.stiffness;
  return sum;
}

/// Of the velocity-first form, for a bound on the frequency.
double stable_step(double squared_frequency, double damping) {
  return 2 / (std::sqrt(squared_frequency * (1 + damping * damping * squared_frequency / 4)) +
              damping * squared_frequency / 2);
}

}  // namespace

Particles::Particles(const Comm& comm, const Halo& halo, const std::vector<bool>& is_particle,
                     std::span<const Particle> own, const ParticleLaws& laws)
    : halo_(halo.only([&](LocalIndex v) { return is_particle[v]; })),
      laws_(laws),
      ahead_(is_particle.size()) {
  // The light particles get more inertia, so that the step is that of an average one.
  Sum mass(true), stiffness(true);
  std::set<LocalIndex> led;
  for (const Particle& particle : own) {
    mass += particle.mass;
    stiffness += stiffness_of(particle.strong);
    for (const auto* springs : {&particle.strong, &particle.weak}) {
      for (const Spring& spring : *springs) {
        if (!is_particle[spring.to]) led.insert(spring.to);
      }
    }
  }
  const double all_mass = mass.total(comm),
               strong = 2 * stiffness.total(comm) / std::max(all_mass, 1e-300);
  double weak = 0;
  for (const Particle& particle : own)
    weak = std::max(weak, 2 * stiffness_of(particle.weak) /
                              std::max(particle.mass, 2 * stiffness_of(particle.strong) /
                                                          std::max(strong, 1e-300)));
  weak = comm.max(weak);

  const double both = strong + weak;
  if (both > 0)
    longest_step_ = laws.is_forward ? 0.8 * std::min(laws.damping, 2 / (laws.damping * both))
                                    : 0.95 * stable_step(both, laws.damping);
  if (weak > 0) longest_round_ = std::min(longest_round_, 0.5 * stable_step(weak, laws.damping));
  for (std::size_t first = 0; first < own.size(); first += Floats::width)
    add_batch(own.subspan(first, std::min<std::size_t>(Floats::width, own.size() - first)), strong);
  for (const LocalIndex v : led) led_.emplace_back(v, Float4{}, Float4{});
}

/// Spare lanes repeat the last particle, and spare springs have no stiffness.
void Particles::add_batch(std::span<const Particle> some, double squared_frequency) {
  Batch& batch = batches_.emplace_back();
  const auto particle_in = [&](std::size_t lane) -> const Particle& {
    return some[std::min(lane, some.size() - 1)];
  };
  for (int lane = 0; lane < Floats::width; ++lane) batch.vertices[lane] = particle_in(lane).vertex;
  for (int lane = 0; lane < Floats::width; ++lane) {
    const Particle& particle = particle_in(lane);
    batch.leash.raw[lane] = static_cast<float>(particle.leash);
    batch.clearance.raw[lane] = static_cast<float>(particle.clearance);
    for (int kind = 0; kind < 2; ++kind) {
      const std::vector<Spring>& springs = kind == 0 ? particle.strong : particle.weak;
      batch.springs[kind].resize(
          std::max(batch.springs[kind].size(), springs.size() + springs.size() % 2),
          {batch.vertices});
      for (std::size_t k = 0; k < springs.size(); ++k) {
        const double rate =
            springs[k].stiffness /
            std::max(particle.mass, 2 * stiffness_of(particle.strong) / squared_frequency);
        batch.springs[kind][k].to[lane] = springs[k].to;
        batch.springs[kind][k].rate.raw[lane] = static_cast<float>(rate);
        batch.springs[kind][k].push.raw[lane] = static_cast<float>(rate * springs[k].length);
      }
    }
  }
}

void Particles::begin(const Surroundings& around, double dt, std::span<const Vec3> v) {
  for (Batch& batch : batches_) {
    const auto each = [&](auto value_of) {
      return transposed([&](int lane) { return narrow(value_of(batch.vertices[lane])); });
    };
    batch.x = each([&](LocalIndex i) { return around.x[0][i] - around.origin; });
    batch.v = each([&](LocalIndex i) { return v[i]; });
    if (around.centres[0].empty()) continue;
    batch.centre = each([&](LocalIndex i) { return around.centres[0][i] - around.origin; });
    batch.centre_velocity =
        each([&](LocalIndex i) { return (around.centres[1][i] - around.centres[0][i]) / dt; });
  }
  for (auto& [i, start, velocity] : led_) {
    start = narrow(around.x[0][i] - around.origin);
    velocity = narrow((around.x[1][i] - around.x[0][i]) / dt);
  }
}

void Particles::publish(float time) {
  const auto damping = static_cast<float>(laws_.damping);
  for (const Batch& batch : batches_) {
    const Points p = batch.x + Floats(damping) * batch.v;
    for (int lane = 0; lane < Floats::width; ++lane)
      ahead_[batch.vertices[lane]] = Float4{p.x[lane], p.y[lane], p.z[lane], 0};
  }
  for (const auto& [i, start, velocity] : led_) ahead_[i] = start + (time + damping) * velocity;
  halo_.update(ahead_);
}

inline Particles::Points Particles::pull(const Batch& batch, int kind) const {
  const Points here = batch.x + Floats(static_cast<float>(laws_.damping)) * batch.v;
  Points sum;
  // Two at a time, since each waits long for its root.
  const auto span_of = [&](const Springs& springs) {
    return transposed([&](int lane) { return ahead_[springs.to[lane]]; }) - here;
  };
  const std::vector<Springs>& all = batch.springs[kind];
  for (std::size_t k = 0; k < all.size(); k += 2) {
    const Points a = span_of(all[k]), b = span_of(all[k + 1]);
    const Floats first = sqrt(squared_norm(a) + 1e-18F), second = sqrt(squared_norm(b) + 1e-18F);
    sum += (all[k].rate - all[k].push / first) * a;
    sum += (all[k + 1].rate - all[k + 1].push / second) * b;
  }
  return sum;
}

void Particles::take_small_step(float dt, float weak_dt) {
  const Points steady = in_all_lanes(laws_.gravity + laws_.drag * laws_.wind);
  const Floats kept = static_cast<float>(1 / (1 + dt * laws_.drag)), h = dt;
  for (Batch& batch : batches_) {
    Points v = batch.v + h * (steady + pull(batch, 0));
    if (weak_dt > 0) v += Floats(weak_dt) * pull(batch, 1);
    batch.x += h * (laws_.is_forward ? batch.v : kept * v);
    batch.v = kept * v;
  }
}

void Particles::keep_near_centres(float time) {
  for (Batch& batch : batches_) {
    const Points away = batch.x - (batch.centre + Floats(time) * batch.centre_velocity);
    const Floats distance = sqrt(squared_norm(away) + 1e-20F);
    const Points outward = away / distance;
    const Floats speed = max(Floats(0), dot(batch.v - batch.centre_velocity, outward));
    batch.x -= max(Floats(0), distance - batch.leash) * outward;
    batch.v -= choose(distance > batch.leash, speed, Floats(0)) * outward;
  }
}

void Particles::keep_off(const LimbSegment& before, const LimbSegment& after, const Vec3& origin,
                         double time, double dt) {
  const Vec3 hip_velocity = (after.from - before.from) / dt,
             swing = (after.to - before.to) / dt - hip_velocity;
  const Points from = in_all_lanes(before.from + time * hip_velocity - origin),
               axis = in_all_lanes(before.to - before.from + time * swing);
  const Points first = in_all_lanes(hip_velocity), further = in_all_lanes(swing),
               scaled = axis / squared_norm(axis);
  const Floats radius = static_cast<float>(before.radii[0]),
               taper = static_cast<float>(before.radii[1] - before.radii[0]),
               friction = static_cast<float>(laws_.friction);
  for (Batch& batch : batches_) {
    const Floats t = min(max(dot(batch.x - from, scaled), Floats(0)), Floats(1)),
                 reach = radius + t * taper + batch.clearance;
    const Points away = batch.x - from - t * axis;
    const Floats::Mask is_inside = squared_norm(away) < reach * reach;
    if (lane_bits(is_inside) == 0) continue;
    const Floats distance = sqrt(squared_norm(away) + 1e-20F);
    const Points normal = away / distance, relative = batch.v - first - t * further;
    const Floats rise = dot(relative, normal), stopped = max(Floats(0), -rise);
    const Points slip = relative - rise * normal;
    const Floats held = min(Floats(1), friction * stopped / sqrt(squared_norm(slip) + 1e-20F));
    batch.x = choose(is_inside, batch.x + (reach - distance) * normal, batch.x);
    batch.v = choose(is_inside, batch.v + stopped * normal - held * slip, batch.v);
  }
}

int Particles::advance(const Surroundings& around, double dt, std::span<Vec3> x,
                       std::span<Vec3> v) {
  begin(around, dt, v);
  const int steps = std::max(1, static_cast<int>(longest_round_ / longest_step_));
  const int rounds =
      static_cast<int>(std::ceil(dt / std::min(longest_round_, steps * longest_step_) - 1e-9));
  const double round_dt = dt / rounds, small_dt = round_dt / steps;
  const auto clear_legs = [&](double time) {
    for (std::size_t k = 0; k < around.legs[0].size(); ++k)
      keep_off(around.legs[0][k], around.legs[1][k], around.origin, time, dt);
  };
  for (int round = 0; round < rounds; ++round) {
    for (int step = 0; step < steps; ++step) {
      if (std::isfinite(longest_step_))
        publish(static_cast<float>(round * round_dt + step * small_dt));
      take_small_step(static_cast<float>(small_dt), static_cast<float>(step == 0 ? round_dt : 0));
    }
    if (!around.centres[0].empty()) keep_near_centres(static_cast<float>((round + 1) * round_dt));
    clear_legs((round + 1) * round_dt);
  }
  // One leg may have pushed a particle into another.
  for (int pass = 0; pass < 3; ++pass) clear_legs(dt);
  for (const Batch& batch : batches_) {
    for (int lane = 0; lane < Floats::width; ++lane) {
      x[batch.vertices[lane]] =
          around.origin + Vec3{batch.x.x[lane], batch.x.y[lane], batch.x.z[lane]};
      v[batch.vertices[lane]] = {batch.v.x[lane], batch.v.y[lane], batch.v.z[lane]};
    }
  }
  return rounds * steps;
}

}  // namespace weft
