#include "analysis/compare/report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/compare/picture.hpp"
#include "analysis/compare/summary.hpp"
#include "analysis/resources.hpp"
#include "io/files.hpp"
#include "io/json.hpp"
#include "io/png.hpp"

namespace weft {
namespace {

const char* const head = R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>weft comparison</title>
<style>
body { font: 14px sans-serif; margin: 2em; color: #222; background: white }
table { border-collapse: collapse } .wide { overflow-x: auto }
th, td { padding: .3em .6em; border-bottom: 1px solid #ddd; text-align: right }
th:first-child, td:first-child, .order td, .order th { text-align: left }
.row { display: grid; grid-template-columns: repeat(auto-fill, minmax(260px, 1fr)); gap: .5em }
figure { margin: 0; text-align: center; overflow-wrap: anywhere } img { max-width: 100% }
.key { margin-right: 1.5em; display: inline-block }
</style>
)";

std::string figure(const Image& image, const std::string& caption) {
  return fmt::format("<figure><img alt=\"{0}\" src=\"{1}\"><figcaption>{0}</figcaption></figure>\n",
                     html_text(caption), data_uri("image/png", png_bytes(image)));
}

const char* colour_of(const Comparison& comparison, std::size_t k) {
  constexpr std::array palette{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                               "#e69f00", "#56b4e9", "#7a4fa3", "#8a6d3b"};
  if (k == 0) return "#000";
  return comparison.contestants[k].is_noise ? "#777" : palette[(k - 1) % palette.size()];
}

/// A contestant's line, as plot_comparison.py reads it.
Json line_of(const Comparison& comparison, std::size_t k, const std::vector<Vec2>& points) {
  Json line{{"colour", colour_of(comparison, k)},
            {"dotted", comparison.contestants[k].is_noise},
            {"points", Json::array()}};
  for (const Vec2& p : points) line["points"].push_back({p.x, p.y});
  return line;
}

/// The curvature under which each share of the area lies.
std::vector<Vec2> curvature_quantiles(const Shape& shape) {
  std::vector<std::pair<double, double>> sorted;
  for (std::size_t t = 0; const double curvature : curvatures_of(shape))
    sorted.emplace_back(curvature, shape.areas[t++]);
  std::ranges::sort(sorted);
  std::vector<Vec2> points;
  double passed = 0;
  for (const auto& [curvature, area] : sorted) {
    passed += area;
    while (points.size() < 50 && passed > shape.area * static_cast<double>(points.size()) / 50)
      points.push_back({2 * static_cast<double>(points.size()), curvature});
  }
  return points;
}

/// The pictures of one scored frame, and its plot of curvature.
std::pair<std::string, Json> show_frame(const Comparison& comparison, std::size_t scored,
                                        const Viewpoint& viewpoint, bool with_errors) {
  const std::size_t time = comparison.scored[scored];
  const SeriesFrame frame = comparison.frame(0, time);
  const Shape reference(frame);
  const Vec3 size = extent_of(reference.mesh()).size();
  const Camera camera(reference.mesh(), viewpoint.azimuth,
                      !std::isnan(viewpoint.elevation) ? viewpoint.elevation
                                                       : (size.z < 0.2 * norm(size) ? 60 : 15));
  double red = 1e-9;
  for (const Contestant& each : comparison.contestants)
    red = std::fmax(red, 3 * each.measures[scored].chamfer);
  std::string shapes, errors;
  Json lines;
  for (std::size_t k = 0; k < comparison.contestants.size(); ++k) {
    const Shape shape(comparison.frame(k, time));
    shapes += figure(camera.draw(shape, frame.obstacles), comparison.contestants[k].name);
    lines.push_back(line_of(comparison, k, curvature_quantiles(shape)));
    if (k == 0 || !with_errors) continue;
    std::vector<double> shares = error_fields(shape, reference).distance;
    for (double& share : shares) share /= red;
    errors += figure(camera.draw(shape, frame.obstacles, shares), comparison.contestants[k].name);
  }
  std::string html = fmt::format("<h2>At {:g} s</h2>\n<div class=\"row\">{}</div>\n",
                                 comparison.times[time], shapes);
  if (with_errors)
    html += fmt::format(
        "<h2>Distance from the reference</h2>\n<p>From white for none to red for {:.3g} mm or "
        "more.</p>\n<div class=\"row\">{}</div>\n",
        1e3 * red, errors);
  return {html, Json{{"title", fmt::format("curvature at {:g} s (1/m)", comparison.times[time])},
                     {"across", "share of the area that is flatter (%)"},
                     {"lines", lines}}};
}

/// The key to all plots. It is HTML, so users' names never reach Matplotlib.
std::string legend(const Comparison& comparison) {
  std::string html = "<h2>Plots</h2>\n<p>";
  for (std::size_t k = 0; const Contestant& each : comparison.contestants)
    html += fmt::format(R"(<span class="key" style="border-bottom: 3px {} {}">{}</span>)",
                        each.is_noise ? "dotted" : "solid", colour_of(comparison, k++),
                        html_text(each.name));
  return html + "</p>\n";
}

Json plots_over_time(const Comparison& comparison) {
  Json plots;
  for (const Metric& metric : reported_metrics()) {
    Json lines;
    for (const Contestant& contestant : comparison.contestants) {
      std::vector<Vec2> points(comparison.scored.size());
      for (std::size_t k = 0; k < points.size(); ++k)
        points[k] = {comparison.times[comparison.scored[k]],
                     metric.scale * (contestant.measures[k].*metric.member)};
      lines.push_back(line_of(comparison, lines.size(), points));
    }
    plots.push_back({{"title", metric.heading}, {"across", "time (s)"}, {"lines", lines}});
  }
  return plots;
}

}  // namespace

void write_report(const Comparison& comparison, const Viewpoint& viewpoint, OutputFolder& output) {
  const std::size_t count = comparison.scored.size();
  std::string html =
      head + fmt::format(
                 "<h1>Comparison with a reference</h1>\n<p>Means over {} of {} frames; Hausdorff "
                 "distances and intersections are the largest. The first two errors do not punish "
                 "a right wrinkle in a shifted place, and have 95% intervals. Waves shorter than "
                 "about {:.3g} mm count as "
                 "wrinkles. An empty cell could not be measured: vertex and strain errors need one "
                 "mesh, or rest shapes that match.</p>\n<div class=\"wide\">{}</div>\n",
                 count, comparison.times.size(), 1e3 * comparison.scale,
                 summary_table(comparison).html());
  if (const TextTable order = ranking_table(comparison); order.rows.size() > 1)
    html += "<h2>Order</h2>\n<div class=\"order\">" + order.html() + "</div>\n";
  if (count > 2) html += show_frame(comparison, (count - 1) / 2, viewpoint, false).first;
  const auto [pictures, curvatures] = show_frame(comparison, count - 1, viewpoint, true);
  // HTML needs no end tag, so the page is whole both before and after the script adds to it.
  output.write("report.html", html + pictures + legend(comparison));
  Json plots = plots_over_time(comparison);
  plots.push_back(curvatures);
  plot("plot_comparison.py", {output.path() / "report.html"}, plots.dump());
}

}  // namespace weft
