#include "framework/driver/step_failure.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "framework/contact/tightest_contact.hpp"
#include "framework/model/stretch.hpp"

namespace weft {
namespace {

// A contact or a strain limit is blamed if less than this share of its range is left.
constexpr double tight_share = 0.01;

/// Collective. The words for what drives any vertices, or nothing if the cloth is wholly free.
std::string drivers_of(const Model& model) {
  bool is_pinned = false;
  for (LocalIndex v = 0; v < model.owned_count(); ++v)
    is_pinned |= model.is_driven(v) && model.mass[v] > 0;
  is_pinned = model.comm.any(is_pinned);
  const bool is_pushed = std::ranges::any_of(model.objects, [&](const Object& object) {
    return object.is_obstacle() && !model.is_still(object);
  });
  if (is_pinned) return is_pushed ? "pin or obstacle" : "pin";
  return is_pushed ? "obstacle" : "";
}

std::string blame_strain_limit(const Model& model, const Stretch& stretch,
                               const std::string& drivers) {
  const std::string fact = stretch.text(model) + "; raise the fabric's strain_limit";
  return drivers.empty() ? fact
                         : fmt::format("{}, or check that no {} pulls it too far", fact, drivers);
}

/// Collective. Empty unless some contact is nearly shut.
std::string blame_contact(NearPairs& pairs, std::span<const Vec3> x, const std::string& drivers) {
  const bool is_tight = std::ranges::any_of(pairs.contacts(x), [](const Contact& contact) {
    return contact.gap() < tight_share * contact.range.distance;
  });
  if (!pairs.surface().model().comm.any(is_tight)) return "";
  return fmt::format(
      "the tightest contact is {}; {}",
      TightestContact(pairs.surface(), pairs.contacts(x)).description(),
      drivers.empty()
          ? "start those surfaces further apart, or raise collision.distance"
          : fmt::format("check that no {} drives one surface through another", drivers));
}

/// For an iteration that has failed to converge with nothing in its way.
std::string advise_on_convergence(const Model& model) {
  Value resolved = model.scene.resolved;
  Value* const integrator = resolved.find("integrator");
  const bool has_tolerance = integrator != nullptr && integrator->find("tolerance") != nullptr;
  return has_tolerance ? "try a shorter time.step or a looser integrator.tolerance"
                       : "try a shorter time.step";
}

}  // namespace

StepFailure::StepFailure(const Scene& scene, double time, const std::string& cause)
    : StepFailure(fmt::format("{}: stopped at {:.6g} s, since {}", scene.file, time, cause)) {}

std::string diagnose_step(const Model& model, const State& state, const StepResult& result,
                          NearPairs* pairs) {
  const std::string drivers = drivers_of(model);
  // Far enough from overflow for single precision, in which contact is sought.
  const auto is_sound = [](const Vec3& v) { return squared_norm(v) < 1e30; };
  const bool has_blown_up = model.comm.any(!std::ranges::all_of(state.x, is_sound) ||
                                           !std::ranges::all_of(state.v, is_sound));
  std::vector<std::string> findings;
  if (const std::optional<Stretch> stretch = nearest_to_strain_limit(model, state.x);
      stretch && stretch->share() > 1 - tight_share)
    findings.push_back(blame_strain_limit(model, *stretch, drivers));
  if (pairs != nullptr && !has_blown_up) {
    if (std::string contact = blame_contact(*pairs, state.x, drivers); !contact.empty())
      findings.push_back(std::move(contact));
  }
  if (!findings.empty()) return fmt::format("{}", fmt::join(findings, "; also, "));
  if (!result.remedy.empty()) return result.remedy;
  return has_blown_up ? StepResult::check_magnitudes : advise_on_convergence(model);
}

}  // namespace weft
