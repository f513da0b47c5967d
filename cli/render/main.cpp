// The drawing half of `weft render`, which checks the arguments and provides a display.
#include <fmt/format.h>

#include <algorithm>

#include "cli/render/view.hpp"
#include "framework/core/error.hpp"
#include "framework/core/text.hpp"
#include "io/files.hpp"
#include "io/process.hpp"

namespace weft {
namespace {

/// Widens the view, and the scale of colours if there is one, to take in a frame.
void take_in(const SeriesFrame& frame, const std::string& path, ViewOptions& options) {
  const Vec3 origin = options.origin_in(frame);
  for (const auto& triangle : frame.cloth.triangles) {
    for (const VertexId v : triangle) options.extent.add(frame.cloth.points[v] - origin);
  }
  for (const Vec3& point : frame.hair.lines.points) options.extent.add(point - origin);
  if (options.map == nullptr) return;
  if (options.map->at_corners(frame).empty())
    throw InputError(path + ": this stores no " + options.map->name + "; use --color object");
  options.top = std::max(options.top, options.map->top(frame));
}

void make_film(const Series& series, const ViewOptions& options,
               const std::filesystem::path& output) {
  const double interval =
      series.frame_count() > 1 ? series.frame(1).time - series.frame(0).time : 1;
  const std::string format = lower_case(output.extension().string()).substr(1);
  const bool gif = format == "gif";
  const Draft draft(output);
  Process encoder({"ffmpeg", "-loglevel", "error", "-y", "-f", "rawvideo", "-pixel_format", "rgb24",
                   "-video_size", fmt::format("{}x{}", options.width, options.height), "-framerate",
                   fmt::format("{}", std::clamp(1 / interval, 1.0, 60.0)), "-i", "-", "-vf",
                   gif ? "vflip,split[a][b];[a]palettegen[p];[b][p]paletteuse"
                       : "vflip,pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white,format=yuv420p",
                   "-f", format, "file:" + draft.path().string()},
                  "install ffmpeg to make films");
  View view(options);
  for (std::int64_t k = 0; k < series.frame_count() && encoder.feed(view.draw(series.frame(k)));)
    ++k;
  if (encoder.wait() != 0)
    throw RunError(output.string() + ": ffmpeg could not write the film; see its message above");
  draft.commit(Durability::against_kills);
}

void render(const std::vector<std::string>& words) {
  if (words.size() != 12 && words.size() != 15)
    throw InputError("this program is part of 'weft render'; run that");
  const std::filesystem::path output = words[1];
  const std::unique_ptr<Series> series = open_series(words[0], std::stod(words[8]));
  ViewOptions options{std::stoi(words[4]), std::stoi(words[5]), std::stod(words[6]),
                      std::stod(words[7]), std::stod(words[9]), words[10] == "true",
                      words[11] == "true"};
  if (const auto map = std::ranges::find(colour_maps, words[3], &ColourMap::name);
      map != colour_maps.end())
    options.map = &*map;
  if (words.size() == 15)
    options.centre = {std::stod(words[12]), std::stod(words[13]), std::stod(words[14])};
  std::error_code ignored;  // the write will say what is wrong
  create_directories(output.parent_path(), ignored);
  if (lower_case(output.extension().string()) != ".png") {
    for (std::int64_t k = 0; k < series->frame_count(); ++k)
      take_in(series->frame(k), words[0], options);
    make_film(*series, options, output);
    return;
  }
  const SeriesFrame frame = series->frame(std::stoi(words[2]));
  take_in(frame, words[0], options);
  View view(options);
  view.draw(frame);
  write_file(output, view.png());
}

}  // namespace
}  // namespace weft

// NOLINTNEXTLINE(bugprone-exception-escape): anything unexpected may end the program.
int main(int argc, char** argv) {
  try {
    weft::render({argv + 1, argv + argc});
  } catch (const weft::Error& error) {
    fmt::print(stderr, "weft: {}\n", error.what());
    return static_cast<int>(error.status());
  }
}
