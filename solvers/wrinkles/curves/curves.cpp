#include <fmt/format.h>

#include "framework/core/registry.hpp"
#include "framework/parallel/long_phase.hpp"
#include "solvers/wrinkles/curves/bump_maps.hpp"
#include "solvers/wrinkles/curves/curve_set.hpp"
#include "solvers/wrinkles/curves/overlays.hpp"
#include "solvers/wrinkles/curves/refiner.hpp"

namespace weft {
namespace {

// The height of white in a map, over the least radius.
constexpr double full_height = 20;
// To one spacing: the segments along a fold, and the edges of the mesh across it.
constexpr double segments_per_spacing = 6, edges_per_spacing = 10;

/// Cloth that is folded over on itself keeps a loop of about this radius against its weight.
double tightest_radius(const Fabric& fabric) {
  return std::max(fabric.bending_length(), fabric.thickness);
}

/// Rohmer, Popa, Cani, Hahmann and Sheffer (2010). Every rank traces the same curves on the guide,
/// and refines and lifts its own share of the mesh.
class Curves final : public Augmenter {
 public:
  struct Options {
    double min_radius = 0, threshold = 0.02, speed = 0.05, fade = 0.15, edge = 0,
           rounding = GuideSurface::usual_rounding;
    bool tension = false;
    int maps = 0;
  };
  static void declare(Schema<Options>& schema) {
    schema.add("min_radius", &Options::min_radius, between(0, 1e3), "m",
               "Of the tightest fold; 0 for the fabric's bending length.");
    schema.add("threshold", &Options::threshold, between(1e-4, 0.5), "",
               "The compression at which wrinkles begin.");
    schema.add("speed", &Options::speed, between(0, 1e3), "m/s",
               "The fastest that a curve slides over the cloth.");
    schema.add("fade", &Options::fade, above(0, 1e6), "s",
               "The longest time that a wrinkle takes to come or go.");
    schema.add("edge", &Options::edge, between(0, 1e3), "m",
               "The longest edge on a fold; 0 for a tenth of the folds' spacing, and at least a "
               "third of min_radius.");
    GuideSurface::declare(schema);
    schema.add("tension", &Options::tension, "Cloth that is pulled one way wrinkles too.");
    schema.add("maps", &Options::maps, between(0, 8192),
               "The width of height and normal maps for each frame; 0 for none.");
  }
  explicit Curves(const Options& options) : options_(options) {}

  void attach(const Comm& comm, const Guide& guide) override {
    std::vector<FoldLaw> laws;
    for (std::int32_t t = 0; t < guide.triangle_count(); ++t) {
      const Fabric& fabric = guide.fabric_of(t);
      laws.push_back({options_.min_radius > 0 ? options_.min_radius : tightest_radius(fabric),
                      options_.threshold, fabric.thickness, fabric.poisson, options_.tension});
    }
    parts_ = std::make_unique<Parts>(comm, guide, std::move(laws), options_);
    require_sensible_sizes(guide);
  }

  bool keeps_mesh() const override { return false; }

  DensePart augment(const GuideFrame& frame) override {
    auto& [comm, charts, field, tracer, set, refiner] = *parts_;
    const LongPhase phase("adding wrinkles");
    field.update(frame.x);
    stoppably(comm, "tracing the folds",
              [&] { parts_->set.advance(frame.time - std::exchange(time_, frame.time)); });
    const GuideSurface surface(charts.guide(), frame.x, options_.rounding);
    std::vector<CurveSegment> segments;
    for (const WrinkleCurve& curve : set.curves()) add_segments(curve, surface, segments);
    const Skeleton skeleton(charts, frame.x, segments, tracer.blend(), tracer.least_radius());

    DensePart part = refiner.refine(surface, skeleton);
    part.points.reserve(part.places.size());
    for (const Place& place : part.places) {
      if (part.points.size() % 1024 == 0 && should_abandon()) break;
      const Vec3 point = surface.point(place);
      part.points.push_back(point + skeleton.height(place.triangle, point) * surface.normal(place));
    }
    stop_if_asked(comm);
    if (options_.maps > 0)
      part.maps = bump_maps(comm, charts, surface, skeleton, options_.maps,
                            full_height * parts_->tracer.least_radius());
    if (comm.is_root())
      part.overlays = {{"curves", curve_overlay(set.curves(), surface, tracer)},
                       {"compression", compression_overlay(charts, surface, tracer)}};
    return part;
  }

 private:
  struct Parts {
    Comm comm;
    Charts charts;
    StretchField field{charts};
    Tracer tracer;
    CurveSet set;
    Refiner refiner{comm, charts};

    Parts(Comm ranks, const Guide& guide, std::vector<FoldLaw> laws, const Options& options)
        : comm(std::move(ranks)),
          charts(guide),
          tracer(charts, field, std::move(laws)),
          set(charts, tracer, options.speed, options.fade) {}
  };

  /// Cloth in millimetres that is taken for metres would fill any memory.
  void require_sensible_sizes(const Guide& guide) const {
    double area = 0;
    for (const auto& corners : guide.rest) area += norm(area_vector(corners));
    const double edge = options_.edge > 0 ? std::min(options_.edge, parts_->tracer.least_radius())
                                          : parts_->tracer.least_radius() / 3;
    if (area / (edge * edge) > 1e8)
      throw Refusal(
          fmt::format("--set: the cloth's {:.3g} square metres are over 1e8 squares of {:.3g} m; "
                      "give the mesh in metres, or raise min_radius and edge",
                      area, edge));
  }

  void add_segments(const WrinkleCurve& curve, const GuideSurface& surface,
                    std::vector<CurveSegment>& segments) const {
    const Tracer& tracer = parts_->tracer;
    const std::vector<CurveSample>& samples = curve.samples;
    std::vector<double> amounts(samples.size());
    std::ranges::transform(samples, amounts.begin(), [&](const CurveSample& sample) {
      return tracer.demand_at(sample.place).amount;
    });
    // A fold is too stiff to follow each change of the compression, so it takes the mean over a
    // spacing on either side.
    const auto profile_at = [&](std::size_t k) {
      const auto reach = static_cast<std::size_t>(samples[k].spacing / tracer.step());
      Demand demand = tracer.demand_at(samples[k].place);
      double amount = 0, width = 0, total = 0;
      for (std::size_t j = k - std::min(k, reach); j < std::min(samples.size(), k + reach + 1);
           ++j) {
        const auto weight = static_cast<double>(1 + reach - (std::max(j, k) - std::min(j, k)));
        amount += weight * amounts[j];
        width += weight * samples[j].width;
        total += weight;
      }
      demand.amount = amount / total;
      return tracer.law_at(samples[k].place).profile(demand, width / total, samples[k].life);
    };
    const std::size_t first = segments.size();
    for (std::size_t k = 0, next = 0; k + 1 < samples.size(); k = next) {
      const double spacing = samples[k].spacing;
      next = std::min(
          samples.size() - 1,
          k + 1 + static_cast<std::size_t>(spacing / segments_per_spacing / tracer.step()));
      const Place& middle = samples[(k + next) / 2].place;
      segments.push_back({{surface.point(samples[k].place), surface.point(samples[next].place)},
                          {k > 0 ? segments.back().profiles[1] : profile_at(k), profile_at(next)},
                          middle,
                          tracer.demand_at(middle).smaller,
                          options_.edge > 0 ? options_.edge
                                            : std::max(tracer.law_at(middle).min_radius / 3,
                                                       spacing / edges_per_spacing)});
    }
    // A fold goes on past a border, or it would sink there.
    for (auto [end, past] : {std::pair{0, segments[first]}, {1, segments.back()}}) {
      if (!curve.reaches_border[end]) continue;
      past.place = (end == 0 ? samples.front() : samples.back()).place;
      past.ends = {past.ends[end],
                   past.ends[end] + past.profiles[end].radius *
                                        unit_or_zero(past.ends[end] - past.ends[1 - end])};
      past.profiles = {past.profiles[end], past.profiles[end]};
      segments.push_back(past);
    }
  }

  Options options_;
  std::unique_ptr<Parts> parts_;
  double time_ = -HUGE_VAL;
};

const Registration<Augmenter, Curves> entry{
    "curves", "Traces curves across the compression, and raises a fold along each."};

}  // namespace
}  // namespace weft
