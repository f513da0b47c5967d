#include "session/sewing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/core/text.hpp"
#include "framework/garments/mesher.hpp"
#include "framework/interfaces/object_kind.hpp"
#include "framework/model/stretch.hpp"
#include "framework/parallel/long_phase.hpp"
#include "io/scenes/read_scene.hpp"
#include "objects/cloth/sew_spec.hpp"
#include "objects/cloth/worn.hpp"
#include "session/placing.hpp"
#include "session/seam_watch.hpp"

namespace weft {
namespace {

bool is_garment(const ClothSpec& cloth) { return !cloth.panels.empty(); }

/// With the reference methods and the scene's own shapes, whatever the scene is to be run with.
Scene stage_of(const Scene& scene, const std::string& time) {
  Value keys = scene.resolved;
  keys.items.remove_if([](const Value& item) {
    const bool is_other = plugins().at(ObjectKind::kind).contains(item.key) &&
                          item.key != "cloth" && item.key != "obstacle";
    return is_other || item.key == "track" || item.key == "perturb";
  });
  // Free bodies wait where they start, as other obstacles do.
  for (const Setting& obstacle : Setting(keys).tables("obstacle")) {
    for (const char* key : {"mass", "velocity", "force", "free"}) obstacle.value().remove(key);
  }
  Words overrides{"time=" + time};
  if (lower_case(Setting(keys).at("integrator").at("type").text()) != "newton")
    overrides.emplace_back("integrator=newton");
  overrides.insert(overrides.end(),
                   {"integrator.scheme=euler", "collision.detector=bvh", "collision.ccd=additive",
                    "collision.response=barrier",
                    fmt::format("world={{ drag = {}, gravity = {} }}", sew_spec(scene).drag,
                                to_text(to_value(scene.gravity)))});
  if (!scene.collision.untangler) overrides.emplace_back("collision.untangle=true");
  Scene stage = make_scene(std::move(keys), scene.file, overrides);
  stage.cloths = scene.cloths;
  for (ClothSpec& cloth : stage.cloths) cloth.velocity = {};

  return stage;
}

void keep_garments(Scene& stage) {
  std::erase_if(stage.cloths, [](const ClothSpec& cloth) {
    return !is_garment(cloth) || cloth.copies.size() > 1;
  });
  for (ClothSpec& cloth : stage.cloths) {
    cloth.refine = 0;
    cloth.loads.clear();
    // A coarse run and its dense reference differ in their membranes, and must start alike.
    cloth.membrane = [name = cloth.fabric.is_isotropic() ? "isotropic" : "orthotropic"] {
      return make_plugin<Membrane>(name);
    };
  }
}

/// Without gravity to straighten it, limp fabric crumples into the seams. And corners stretch
/// further than they will when worn.
void starch(Fabric& fabric) {
  constexpr double least_bending_length = 0.05;
  if (fabric.strain_limit > 0) fabric.strain_limit = 2 * fabric.strain_limit - 1;
  if (fabric.bending_length() == 0) return;
  const double factor = std::max(1.0, std::pow(least_bending_length / fabric.bending_length(), 3));
  fabric.bending_young = {factor * fabric.bending_young.warp, factor * fabric.bending_young.weft,
                          factor * fabric.bending_young.shear};
}

/// Has the scene's garments start as they are in a simulation.
void wear(const Simulation& simulation, Scene& scene) {
  const Model& model = simulation.model();
  for (ClothSpec& cloth : scene.cloths) {
    const auto object = std::ranges::find(model.objects, cloth.name, &Object::name);
    if (object == model.objects.end() || !object->is_cloth()) continue;
    auto share = std::make_shared<MeshShare>(worn_share(model, *object, simulation.state().x));
    const Transform back = inverse(cloth.copies.front());
    for (Vertex& vertex : share->vertices) vertex.rest = back(vertex.rest);
    cloth.shape = [share](const Comm&) { return *share; };
    cloth.pattern = nullptr;
  }
}

}  // namespace

bool has_patterns(const Scene& scene) {
  return std::ranges::any_of(scene.cloths,
                             [](const ClothSpec& cloth) { return cloth.pattern != nullptr; });
}

Sewing::Sewing(const Comm& comm, Scene scene, std::function<void(const std::string&)> say)
    : comm_(comm), scene_(std::move(scene)), say_(std::move(say)) {
  const LongPhase phase("placing the panels");
  Scene stage;
  collectively(comm, [&] {
    stage = stage_of(
        scene_,
        fmt::format("{{ duration = {}, step = {}, frame_rate = {}, settle = 1e-300 }}",
                    1e4 * sew_spec(scene_).step, sew_spec(scene_).step, 1 / sew_spec(scene_).step));
    for (const ClothSpec& cloth : scene_.cloths)
      std::ranges::for_each(cloth.pattern ? gathers_of(*cloth.pattern) : Words{}, say_);
  });
  keep_garments(stage);
  stage.gravity = {};
  for (ObstacleSpec& obstacle : stage.obstacles) obstacle.friction = 0;
  for (ClothSpec& cloth : stage.cloths) {
    cloth.friction = 0;
    // Elastic is sewn in stretched, and draws together in the fitting.
    cloth.shrink.reset();
    cloth.regions.clear();
    if (cloth.drape) cloth.copies = {{}};
    starch(cloth.fabric);
    for (PanelSpec& panel : cloth.panels) {
      if (panel.fabric) starch(*panel.fabric);
    }
  }
  seaming_ = place_panels(comm, std::move(stage));
}

Scene Sewing::seam(std::span<Observer* const> observers) {
  SeamWatch watch(*seaming_);
  std::vector<Observer*> all(observers.begin(), observers.end());
  all.push_back(&watch);
  const LongPhase phase("sewing", [&] {
    return watch.lengths.empty()
               ? ""
               : fmt::format("the widest seam is {:.3g} mm open", 1e3 * watch.widest);
  });
  seaming_->run(all, [&] { return watch.is_over; });
  if (watch.widest >= sew_spec(scene_).weld_distance) blame_seam(watch.lengths);
  say_(
      fmt::format("Closed {} stitches in {:.3g} s.", watch.lengths.size(), seaming_->state().time));
  Scene sewn = scene_;
  wear(*seaming_, sewn);
  return sewn;
}

void Sewing::blame_seam(const std::vector<double>& lengths) const {
  const Model& model = seaming_->model();
  const Stitch& stitch =
      model.stitching.stitches[std::ranges::max_element(lengths) - lengths.begin()];
  const Object& object = *std::ranges::find_if(model.objects, [&](const Object& each) {
    return stitch.a < each.first_vertex + each.vertex_count;
  });
  const Seam& seam = model.scene.cloths[object.spec].pattern->seams[stitch.row];
  const std::optional<Stretch> stretch = nearest_to_strain_limit(model, seaming_->state().x);
  const bool is_taut = stretch && stretch->is_held_back();
  throw CollectiveError(
      ExitStatus::failed,
      fmt::format(
          "{}: the seam '{}' of '{}' cannot close, and is still {:.3g} mm open{}", seam.place,
          printable(seam.name), printable(object.name), 1e3 * std::ranges::max(lengths),
          is_taut ? ", since the fabric has reached its strain limit; make the panels larger, "
                    "raise the fabric's strain_limit, or remove what is between the sides"
                  : "; make its panels larger, place them so that nothing is between its sides, or "
                    "check its ends"));
}

Scene fitting_scene(const Scene& sewn) {
  return stage_of(sewn, fmt::format("{{ duration = {}, step = {}, frame_rate = {}, settle = {} }}",
                                    sew_spec(sewn).fit, sew_spec(sewn).step,
                                    1 / sew_spec(sewn).step, sew_spec(sewn).settle));
}

Scene sew_and_fit(const Comm& comm, Scene scene,
                  const std::function<void(const std::string&)>& say) {
  if (!has_patterns(scene)) return scene;
  return fit(comm, Sewing(comm, std::move(scene), say).seam(), say);
}

Scene fit(const Comm& comm, Scene scene, const std::function<void(const std::string&)>& say,
          std::span<Observer* const> observers) {
  const Simulation* shown = nullptr;
  const LongPhase phase("fitting", [&] {
    return fmt::format("{:.3g} s of at most {:.3g}", shown != nullptr ? shown->state().time : 0.0,
                       sew_spec(scene).fit);
  });
  Scene stage = fitting_scene(scene);
  keep_garments(stage);
  Simulation fitting(comm, std::move(stage));
  shown = &fitting;
  if (const std::optional<BadStart> bad = fitting.check_start())
    throw CollectiveError(ExitStatus::failed, scene.file + ": after welding, " + bad->message);
  fitting.run(observers);
  say(fmt::format("Fitted for {:.3g} s.", fitting.state().time));
  wear(fitting, scene);
  return scene;
}

}  // namespace weft
