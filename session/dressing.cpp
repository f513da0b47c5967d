#include "session/dressing.hpp"

#include <algorithm>
#include <filesystem>

#include "framework/core/text.hpp"
#include "io/scenes/read_scene.hpp"
#include "io/scenes/toml_value.hpp"
#include "io/series/npy.hpp"
#include "objects/bodies/figure.hpp"
#include "objects/bodies/rigs/clip_timing.hpp"

namespace weft {
namespace {

// A lead-in moves no vertex faster than about this, in m/s, and lasts at least this many seconds.
constexpr double lead_in_speed = 1, shortest_lead_in = 0.4;
// For a body that stands still, or walks for ever.
constexpr double usual_duration = 3;

bool ends_with_any(const std::string& file, const Words& extensions) {
  return std::ranges::count(extensions,
                            lower_case(std::filesystem::path(file).extension().string())) > 0;
}

void set_option(Value& table, const std::string& key, const std::string& text) {
  if (!text.empty()) table.set(key, to_value(text)).origin = "weft dress";
}

Value garment_table(const Dressing& given) {
  Value cloth;
  std::error_code error;
  const bool is_run = std::filesystem::is_directory(given.garment, error),
             is_mesh = !is_run && !ends_with_any(given.garment, {".json", ".toml"});
  set_option(cloth, is_mesh ? "mesh" : (is_run ? "garment" : "pattern"), given.garment);
  set_option(cloth, "stitches", given.stitches);
  set_option(cloth, "fabric", given.fabric);
  if (!given.rest_scale.empty())
    cloth.set("rest_scale", parse_value(given.rest_scale, "--rest-scale"));
  if (!is_mesh) return cloth;
  set_option(cloth, "rest", given.rest);
  set_option(cloth, "units", given.units);
  set_option(cloth, "up", given.up);
  return cloth;
}

Value body_table(const Dressing& given) {
  std::error_code error;
  const bool is_npz = ends_with_any(given.body, {".npz"}),
             is_model = is_npz && NpzFile(given.body).find({"v_template"}),
             has_own_axes = is_model || lower_case(given.body) == "mannequin" ||
                            ends_with_any(given.body, {".gltf", ".glb"}),
             is_sequence = !has_own_axes && (is_npz || ends_with_any(given.body, {".pc2"}) ||
                                             std::filesystem::is_directory(given.body, error));
  Value body;
  set_option(body,
             is_sequence ? "sequence" : (has_own_axes || !given.clip.empty() ? "rig" : "mesh"),
             given.body);
  set_option(body, "clip", given.clip);
  if (!given.start.empty())
    body.set("start", given.start.starts_with('[') ? parse_value(given.start, "--start")
                                                   : to_value(given.start));
  if (!has_own_axes) {
    set_option(body, "units", given.units);
    set_option(body, "up", given.up);
  }
  if (body.find("mesh") == nullptr)
    body.set("lead_in", to_value(is_sequence && given.start.empty() ? 0.0 : 1.0));
  return body;
}

}  // namespace

Scene dressed_scene(const Dressing& dressing, const Words& overrides) {
  Value keys = parse_toml("time.duration = 0\nworld.wind = [0, 0, 0]\ncollision.untangle = true",
                          "weft dress");
  keys.set("cloth", to_value(Words{})).items.push_back(garment_table(dressing));
  Value& body = keys.set("obstacle", to_value(Words{})).items.emplace_back(body_table(dressing));
  keys.find("cloth")->items.front().origin = body.origin = "weft dress";

  const Scene first = make_scene(keys, "weft dress", overrides);
  double duration = usual_duration;
  if (const FigureSpec* const spec = figure_of(first.obstacles[0])) {
    const Figure figure(spec->read(), spec->skin, spec->lead_in);
    const Animation& animation = figure.animation();
    double lead_in = spec->lead_in;
    if (lead_in == 1) {
      std::vector<Vec3> shifts = figure.points(0);
      std::ranges::transform(shifts, figure.points(1), shifts.begin(), std::minus());
      double furthest = 0;
      for (const Vec3& shift : shifts) furthest = std::max(furthest, norm(shift));
      lead_in = std::ceil(5 * std::max(shortest_lead_in, 1.5 * furthest / lead_in_speed)) / 5;
      body.set("lead_in", to_value(lead_in));
    }
    const double length =
        animation.times.empty() ? clip_duration(animation.rig) : animation.times.back();
    duration = lead_in + (length > 0 && animation.rig.period == 0 ? length : usual_duration);
  }
  keys.find("time")->set("duration", to_value(duration));
  Scene scene = make_scene(std::move(keys), "weft dress", overrides);
  require_a_frame(scene);
  return scene;
}

}  // namespace weft
