#include "io/patterns/garment_code.hpp"

#include <fmt/format.h>

#include "framework/core/error.hpp"
#include "framework/core/text.hpp"
#include "framework/geometry/transform.hpp"
#include "io/json.hpp"

namespace weft {
namespace {

Json flat(const Vec3& point) { return {point.x, point.y}; }

Json edge_of(const Json& edge, const Vec3& from, const Vec3& to, double scale) {
  Json result{{"from", flat(from)}};
  if (!edge.contains("curvature") || edge["curvature"].is_null()) return result;
  const Json& curve = edge["curvature"];
  const Json numbers = curve.is_array() ? Json::array({curve}) : curve.at("params");
  const Vec3 along = to - from;
  if (curve.is_object() && curve.at("type") == "circle") {
    const auto is_set = [&](int k) { return numbers.at(k) != 0 && numbers.at(k) != false; };
    const double small =
        2 *
        std::asin(
            std::min(1.0, norm(along) / (2 * scale * std::abs(numbers.at(0).get<double>())))) /
        radians(1);
    result["degrees"] = (is_set(2) ? 1 : -1) * (is_set(1) ? 360 - small : small);
    return result;
  }
  for (const Json& control : numbers)
    result["controls"].push_back(flat(from + control.at(0).get<double>() * along +
                                      control.at(1).get<double>() * Vec3{-along.y, along.x, 0}));
  return result;
}

Json panel_of(const std::string& name, const Json& panel, double scale, const std::string& place) {
  Json result{{"name", name}};
  const Json& edges = panel.at("edges");
  for (std::size_t k = 0; k < edges.size(); ++k) {
    const Json& ends = edges.at(k).at("endpoints");
    if (ends.at(1) != edges.at((k + 1) % edges.size()).at("endpoints").at(0))
      throw InputError(fmt::format(
          "{}: edge {} does not end where the next begins; list the edges in order", place, k));
    const auto corner = [&](int end) {
      const Json& point = panel.at("vertices").at(whole_number(ends.at(end)));
      return scale * Vec3{point.at(0), point.at(1), 0};
    };
    result["outline"].push_back(edge_of(edges[k], corner(0), corner(1), scale));
  }
  const auto turned = [](const Vec3& y_up) {
    const Vec3 p = from_y_up * y_up;
    return Json{p.x, p.y, p.z};
  };
  for (int k = 0; k < 3; ++k) {
    if (const double degrees = panel.at("rotation").at(k); degrees != 0)
      result["rotate"].push_back({{"axis", turned(Mat3::identity()[k])}, {"degrees", degrees}});
  }
  const Json& shift = panel.at("translation");
  result["translate"] = turned(scale * Vec3{shift.at(0), shift.at(1), shift.at(2)});
  return result;
}

Json seam_of(const Json& stitch) {
  const auto side = [&](int k) {
    return fmt::format("{}.{}", stitch.at(k).at("panel").get<std::string>(),
                       whole_number(stitch.at(k).at("edge")));
  };
  return {{"join", Json::array({side(0), side(1)})},
          {"ends", stitch.size() > 2 && stitch[2] == "right_wrong" ? "same" : "opposite"}};
}

}  // namespace

Value read_garment_code(const std::filesystem::path& path) {
  const Json file = read_json(path);
  Json pattern;
  std::string place = path.string() + ": units_in_meter";
  try {
    const double scale = 1 / file.value("/properties/units_in_meter"_json_pointer, 100.0);
    place = path.string();
    for (const auto& [name, panel] : file.at("pattern").at("panels").items()) {
      place = fmt::format("{}: panel '{}'", path.string(), printable(name));
      pattern["panel"].push_back(panel_of(name, panel, scale, place));
    }
    for (const Json& stitch : file["pattern"].value("stitches", Json::array())) {
      place = fmt::format("{}: stitch {}", path.string(), pattern["seam"].size());
      pattern["seam"].push_back(seam_of(stitch));
    }
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("{}: {}; give a specification as GarmentCode writes it", place,
                                 reason_of(error)));
  }
  return to_value(pattern, path.string());
}

}  // namespace weft
