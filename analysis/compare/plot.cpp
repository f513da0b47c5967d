#include "analysis/compare/plot.hpp"

#include <fmt/format.h>

#include "framework/geometry/box.hpp"
#include "io/tables.hpp"

namespace weft {
namespace {

constexpr double left = 52, top = 28, width = 290, height = 170;

/// Runs between round numbers.
struct Axis {
  double step = 1, low = 0, high = 1;

  Axis(double from, double to) {
    const double rough = (to > from ? to - from : 1) / 4,
                 power = std::pow(10, std::floor(std::log10(rough)));
    step = power * (rough > 5 * power ? 10 : (rough > 2 * power ? 5 : 2));
    low = std::floor(from / step + 1e-9) * step;
    high = std::max(std::ceil(to / step - 1e-9) * step, low + step);
  }

  double share(double value) const { return (value - low) / (high - low); }
  std::vector<double> ticks() const {
    std::vector<double> values;
    for (int k = 0; k < 12 && low + k * step < high + step / 2; ++k)
      values.push_back(std::round(low / step + k) * step + 0.0);
    return values;
  }
};

}  // namespace

std::string line_plot(const std::string& title, const std::string& across,
                      const std::vector<PlotLine>& lines) {
  Box box;
  for (const PlotLine& line : lines) {
    for (const Vec2& p : line.points) {
      if (std::isfinite(p.y)) box.add(Vec3{p.x, p.y, 0});
    }
  }
  if (box.low.x > box.high.x) return "";
  const Axis xs(box.low.x, box.high.x), ys(std::min(0.0, box.low.y), std::max(1e-6, box.high.y));
  const auto x_of = [&](double x) { return left + width * xs.share(x); };
  const auto y_of = [&](double y) { return top + height * (1 - ys.share(y)); };
  std::string svg = fmt::format(
      R"(<svg viewBox="0 0 360 240" width="360" role="img"><text x="{0}" y="16" font-weight="bold">{1}</text><text x="{2}" y="234" text-anchor="middle">{3}</text>)",
      left, html_text(title), left + width / 2, html_text(across));
  for (const double y : ys.ticks())
    svg += fmt::format(
        R"(<path d="M{0} {1:.1f}h{2}" stroke="#ddd"/><text x="{3}" y="{1:.1f}" dy="4" text-anchor="end">{4:g}</text>)",
        left, y_of(y), width, left - 5, y);
  for (const double x : xs.ticks())
    svg += fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{:g}</text>)", x_of(x),
                       top + height + 17, x);
  for (const auto& [points, colour, is_dashed] : lines) {
    std::string path;
    for (std::size_t k = 0; k < points.size(); ++k) {
      if (std::isfinite(points[k].y))
        path +=
            fmt::format("{}{:.1f} {:.1f}h0.1", k > 0 && std::isfinite(points[k - 1].y) ? 'L' : 'M',
                        x_of(points[k].x), y_of(points[k].y));
    }
    svg += fmt::format(
        R"(<path d="{}" fill="none" stroke="{}" stroke-width="{}" stroke-linecap="round" stroke-linejoin="round"{}/>)",
        path, colour, points.size() > 3 ? 2 : 4, is_dashed ? R"( stroke-dasharray="2 5")" : "");
  }
  return svg + "</svg>\n";
}

}  // namespace weft
