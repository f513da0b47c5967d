#include "io/scenes/measured_fabric.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "framework/core/error.hpp"
#include "framework/core/text.hpp"
#include "framework/geometry/transform.hpp"
#include "io/typed_table.hpp"

namespace weft {
namespace {

using Points = std::vector<Vec2>;
// One gram-force for each centimetre, in N/m.
constexpr double gf_per_cm = 0.980665;

Value list_of(const Points& points) {
  Value list = to_value(Words{});
  for (const auto [x, y] : points)
    list.items.emplace_back(to_value(Words{})).items = {to_value(x), to_value(y)};
  return list;
}

/// Appends a point, and returns what is wrong with it, if anything.
std::string extend_curve(Points& points, const Vec2& point) {
  if (points.size() == 1 && point == Vec2{}) return "";
  if (!(point.x > points.back().x && point.y > points.back().y))
    return "the strain and the tension must both rise from 0, from point to point; give the "
           "loading curve alone, and thin out noisy data";
  if (points.size() > 1000) return "a curve may have 1,000 points; thin it out";
  points.push_back(point);
  return point.x > 3 ? "this strain is over 300%; give strains such as 0.05, or in a CSV file name "
                       "the column 'strain (%)'"
                     : "";
}

/// Turns a CSV file into the table of its curves.
Value read_tension_file(const std::filesystem::path& path) {
  const TypedTable table(path, {"strain", "warp", "weft", "bias"});
  const auto factor = [&](const char* name, const std::map<std::string, double>& units) {
    const std::string& unit = table.find(name)->unit;
    if (unit.empty() || units.contains(unit)) return unit.empty() ? 1 : units.at(unit);
    throw InputError(
        fmt::format("{}: the column '{}' is in '{}'; give strains as numbers or in %, and tensions "
                    "in N/m, N/cm, N/mm, kN/m or gf/cm",
                    path.string(), name, printable(unit)));
  };
  const double per_strain = factor("strain", {{"%", 0.01}, {"percent", 0.01}, {"-", 1}, {"1", 1}});
  Value curves;
  for (const char* name : {"warp", "weft", "bias"}) {
    if (table.find(name) == nullptr) continue;
    const double per_tension = factor(
        name, {{"n/m", 1}, {"n/cm", 100}, {"n/mm", 1e3}, {"kn/m", 1e3}, {"gf/cm", gf_per_cm}});
    Points points(1);
    for (std::size_t row = 0; row < table.size(); ++row) {
      const Vec2 point{per_strain * table.find("strain")->values[row],
                       per_tension * table.find(name)->values[row]};
      if (std::isnan(point.y)) continue;
      if (const std::string fault = extend_curve(points, point); !fault.empty())
        throw InputError(fmt::format("{}: under '{}', {}", table.place(row), name, fault));
    }
    if (points.size() == 1)
      throw InputError(
          fmt::format("{}: the column '{}' has no tension above 0; fill it in, or remove it",
                      path.string(), name));
    curves.set(name, list_of({points.begin() + 1, points.end()}));
  }
  return curves;
}

TensionCurve read_curve(const Setting& list) {
  Points points(1);
  for (const Setting& item : list.items()) {
    if (const std::string fault =
            extend_curve(points, {item.items(2)[0].number(), item.items(2)[1].number()});
        !fault.empty())
      item.fail(fault);
  }
  if (points.size() == 1) list.fail("give at least one [strain, tension] above 0");
  return {points};
}

/// Returns the shear strain and the shear tension of a strip that is cut on the bias, and pulled to
/// a strain by a tension. They follow from the balance of the strip's potential, in which its
/// squared stretch is (p^2 + q^2 + 2 p q shear) / 2 for the threads' stretches p and q.
Vec2 shear_in_bias(const TensionCurves& curves, const Vec2& pull) {
  const double stretch = 1 + pull.x, share = pull.y / (2 * stretch);
  double p = 1, q = 1, shear = 0;
  for (int pass = 0; pass < 30; ++pass) {
    p = 1 + curves.warp.strain_under(share * (p + q * shear));
    q = 1 + curves.weft.strain_under(share * (q + p * shear));
    shear = (2 * stretch * stretch - p * p - q * q) / (2 * p * q);
  }
  return {shear, share * p * q};
}

/// A value for the warp and one for the weft, from one number or two.
Vec2 read_both(const Setting& setting, const Range& range) {
  if (setting.value().kind != Value::Kind::array)
    return {setting.number(range), setting.number(range)};
  return {setting.items(2)[0].number(range), setting.items(2)[1].number(range)};
}

/// An exponential curve to Kawabata's 500 gf/cm, with a given strain there and a given linearity,
/// which is the area under it over that under a straight line.
Points kawabata_curve(double strain, double linearity) {
  const auto shape = [](double rate, double x) {
    return std::abs(rate) < 1e-6 ? x : std::expm1(rate * x) / std::expm1(rate);
  };
  constexpr int pieces = 32;
  double low = -10, high = 30;
  for (int k = 0; k < 50; ++k) {
    double area = -0.5;
    for (int i = 1; i <= pieces; ++i) area += shape((low + high) / 2, 1.0 * i / pieces);
    (2 * area / pieces > linearity ? low : high) = (low + high) / 2;
  }
  Points points;
  for (int i = 1; i <= pieces; ++i)
    points.push_back({strain * i / pieces, 500 * gf_per_cm * shape(low, 1.0 * i / pieces)});
  return points;
}

/// What either system of tests gives, in SI units.
struct TestValues {
  double gsm = 0, thickness = 0;
  Points warp = {}, weft = {};
  /// In N/m.
  double shear = 0;
  /// In N m, along the warp and the weft.
  Vec2 bending = {};
  /// In newtons, likewise.
  Vec2 bending_friction = {};
};

TestValues read_kawabata(const Setting& table) {
  table.allow({"w", "t", "emt", "lt", "g", "b", "2hb"});
  const Vec2 strain = read_both(table.at("emt"), between(0.01, 300)),
             linearity = read_both(table.at("lt"), between(0.15, 1.5)),
             shear = read_both(table.at("g"), above(0)),
             bending = read_both(table.at("b"), above(0)),
             width = read_both(table.get("2hb", 0.0), at_least(0));
  return {10 * table.at("w").number(above(0)),
          1e-3 * table.at("t").number(between(1e-3, 100)),
          kawabata_curve(strain.x / 100, linearity.x),
          kawabata_curve(strain.y / 100, linearity.y),
          (shear.x + shear.y) / 2 * gf_per_cm / radians(1),
          {1e-4 * gf_per_cm * bending.x, 1e-4 * gf_per_cm * bending.y},
          // The friction is half the loop's width.
          {1e-2 * gf_per_cm * width.x / 2, 1e-2 * gf_per_cm * width.y / 2}};
}

TestValues read_fast(const Setting& table) {
  table.allow({"w", "t2", "e5", "e20", "e100", "eb5", "g", "b", "c"});
  TestValues values{table.at("w").number(above(0)),
                    1e-3 * table.at("t2").number(between(1e-3, 100))};
  table.at("e100");
  Vec2 last;
  for (const int load : {5, 20, 100}) {
    const std::optional<Setting> given = table.find(fmt::format("e{}", load));
    if (!given) continue;
    const Vec2 strain = read_both(*given, above(0, 300));
    if (strain.x <= last.x || strain.y <= last.y)
      given->fail("give a larger extension than under the lighter load");
    values.warp.push_back({strain.x / 100, load * gf_per_cm});
    values.weft.push_back({strain.y / 100, load * gf_per_cm});
    last = strain;
  }
  values.shear = table.one_of({"eb5", "g"}) == "g" ? table.at("g").number(above(0))
                                                   : 123 / table.at("eb5").number(above(0));
  const std::string key = table.one_of({"b", "c"});
  const Vec2 given = read_both(table.at(key), above(0));
  const auto rigidity = [&](double x) {
    return key == "b" ? 1e-6 * x
                      : Fabric::standard_gravity * 1e-3 * values.gsm * std::pow(1e-3 * x, 3);
  };
  values.bending = {rigidity(given.x), rigidity(given.y)};
  return values;
}

}  // namespace

void convert_test_values(const Setting& fabric) {
  if (!fabric.find("kawabata") && !fabric.find("fast")) return;
  const std::string key = fabric.one_of({"kawabata", "fast"});
  const TestValues values = (key == "fast" ? read_fast : read_kawabata)(fabric.at(key));
  fabric.value().remove(key);
  const auto has_any = [&](const Words& keys) {
    return std::ranges::any_of(
        keys, [&](const std::string& each) { return fabric.find(each).has_value(); });
  };
  if (!has_any({"density", "area_density"})) fabric.get("gsm", values.gsm);
  const double per_rigidity =
      12 / std::pow(fabric.get("thickness", values.thickness).number(above(0)), 3);
  if (!has_any({"bending_length"})) fabric.get("bending_young", per_rigidity * values.bending.x);
  if (!has_any({"bending_length_weft"}))
    fabric.get("bending_young_weft", per_rigidity * values.bending.y);
  if (!has_any({"bending_friction"}) && values.bending_friction.x > 0) {
    fabric.get("bending_friction", values.bending_friction.x);
    fabric.get("bending_friction_weft", values.bending_friction.y);
  }
  if (has_any({"tension"})) return;
  Value& curves = fabric.table("tension").value();
  curves.set("warp", list_of(values.warp));
  curves.set("weft", list_of(values.weft));
  curves.set("shear", list_of({{0.1, 0.1 * values.shear}}));
}

TensionCurves read_tension(const Setting& setting, const std::filesystem::path& folder) {
  if (setting.value().kind != Value::Kind::table) {
    const std::filesystem::path path = folder / setting.text();
    try {
      setting.value().items = read_tension_file(path).items;
    } catch (const InputError& error) {
      setting.fail(error.what());
    }
    setting.value().kind = Value::Kind::table;
    for (Value& curve : setting.value().items) curve.origin = path.string();
  }
  setting.allow({"warp", "weft", "bias", "shear"});
  const auto or_warp = [&](const char* key) {
    return setting.find(key).value_or(setting.at("warp"));
  };
  TensionCurves curves{read_curve(setting.at("warp")), read_curve(or_warp("weft")), {Points(1)}};
  if (setting.find("shear")) {
    curves.shear = read_curve(setting.at(setting.one_of({"bias", "shear"})));
    return curves;
  }
  if (setting.find("weft") && !setting.find("bias"))
    setting.fail(
        "the warp and the weft do not say how the fabric shears; add a curve for the bias");
  const Points bias = read_curve(or_warp("bias")).points;
  for (const Vec2& pull : std::span(bias).subspan(1)) {
    if (shear_in_bias(curves, pull).x >= 1)
      or_warp("bias").fail(
          fmt::format("at {:.4g} N/m the bias is longer than its threads could make it; check the "
                      "curves' units",
                      pull.y));
    if (!extend_curve(curves.shear.points, shear_in_bias(curves, pull)).empty())
      or_warp("bias").fail(
          fmt::format("up to {:.4g} N/m the bias gives less than its threads alone would; check "
                      "the curves, and which is which",
                      pull.y));
  }
  return curves;
}

}  // namespace weft
