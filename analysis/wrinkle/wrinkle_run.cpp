#include "analysis/wrinkle/wrinkle_run.hpp"

#include <fmt/format.h>

#include "analysis/each_frame.hpp"
#include "analysis/wrinkle/clearance.hpp"
#include "analysis/wrinkle/crossings.hpp"
#include "analysis/wrinkle/dense_frames.hpp"
#include "analysis/wrinkle/open_stitches.hpp"
#include "analysis/wrinkle/run_materials.hpp"
#include "framework/core/cpu_clock.hpp"
#include "io/files.hpp"
#include "io/json.hpp"
#include "io/meshes/read_mesh.hpp"
#include "io/series/hdf5.hpp"
#include "io/series/run_files.hpp"
#include "io/series/series.hpp"
#include "session/run_folder.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

// A rest shape that is this many times larger or smaller than the first frame has other units.
constexpr double most_size_ratio = 5;

double area_of(const Mesh& mesh) {
  double area = 0;
  for (std::int64_t t = 0; t < std::ssize(mesh.triangles); ++t)
    area += norm(area_vector(corners_of(mesh.triangles, mesh.points, t)));
  return area;
}

/// The coarse animation and its body, as one rank reads them. Throws `InputError`.
class CoarseAnimation {
 public:
  CoarseAnimation(const Comm& comm, const WrinkleJob& job)
      : job_(job),
        series_(open_series(
            job.series,
            SeriesOptions{job.frame_rate, job.rest.empty() ? Words{} : Words{job.rest}})),
        first_(series_->frame(0)) {
    if (!job.body.empty()) bodies_ = open_series(job.body, job.frame_rate);
    if (bodies_ && bodies_->frame_count() > 1 && bodies_->frame_count() < frame_count())
      throw InputError(fmt::format(
          "{}: this has {} frames, and the cloth has {}; give a body with as many, or with one",
          job.body, bodies_->frame_count(), frame_count()));
    load(0);
    Mesh rest = job.rest.empty()
                    ? Mesh{first_.rest.empty() ? first_.cloth.points : first_.rest, {}, {}}
                    : read_mesh(job.rest, MeshUse::surface);
    if (job.rest.empty() && first_.panels) rest = *first_.panels;
    if (rest.points.size() == first_.cloth.points.size() &&
        rest.triangles != first_.cloth.triangles)
      rest = {rest.points, first_.cloth.triangles, {}};
    const std::string origin = job.rest.empty() ? job.series : job.rest;
    seams = SplitSeams(first_, frame_count(), [&](std::int64_t k) { return read(k).cloth.points; });
    if (is_same_mesh(rest, first_.cloth) && seams.are_closed_at(rest.points)) seams.join(rest);
    SeriesFrame joined = first_;
    seams.join(joined.cloth);
    guide = make_guide(joined.cloth, rest, first_.objects(), *body_, origin);
    if (const double ratio = std::sqrt(area_of(rest) / area_of(first_.cloth));
        ratio > most_size_ratio || ratio < 1 / most_size_ratio)
      throw InputError(fmt::format(
          "{}: the rest shape is {:.3g} times the size of the first frame; give both in metres",
          origin, ratio));
    if (joined.cloth.uv.empty() && !job.rest.empty()) joined.cloth.uv = rest.uv;
    appearance.emplace(comm, guide, joined);
    stitches.emplace(guide, first_, seams);
  }

  std::int64_t frame_count() const { return series_->frame_count(); }

  /// With the body, if one was given, in place of its obstacles.
  SeriesFrame read(std::int64_t number) const {
    SeriesFrame frame = series_->frame(number);
    if (!is_same_mesh(frame.cloth, first_.cloth))
      throw InputError(
          fmt::format("{}: frame {} has other vertices or triangles than frame 0; give an "
                      "animation of one mesh",
                      job_.series, number));
    if (!bodies_) return frame;
    frame.obstacles =
        body_ && bodies_->frame_count() == 1 ? body_->mesh() : bodies_->frame(number).cloth;
    // That body is none of the run's objects, and so has none of their looks.
    frame.obstacle_object.assign(frame.looks.empty() ? 0 : frame.obstacles.points.size(),
                                 static_cast<double>(frame.looks.size()));
    frame.obstacle_rest.clear();
    return frame;
  }

  /// It is good until the next call.
  GuideFrame load(std::int64_t number) {
    loaded = read(number);
    if (!body_ || body_->mesh().points != loaded.obstacles.points ||
        body_->mesh().triangles != loaded.obstacles.triangles)
      body_ = std::make_unique<MeshSearch>(loaded.obstacles);
    x_ = guide.positions(loaded.cloth.points);
    return {loaded.time, x_, *body_};
  }

  Guide guide;
  SplitSeams seams;
  std::optional<OpenStitches> stitches;
  std::optional<Appearance> appearance;
  /// The frame that was last loaded.
  SeriesFrame loaded;

 private:
  const WrinkleJob& job_;
  std::unique_ptr<Series> series_, bodies_;
  SeriesFrame first_;
  std::unique_ptr<MeshSearch> body_;
  std::vector<Vec3> x_;
};

/// The table of frames and the record of a wrinkled run.
struct WrinkleRecord {
  const WrinkleJob& job;
  const Value& settings;
  const Profile& clock;
  const CpuClock& cpu_clock;
  std::int64_t frames = 0, most_triangles = 0;
  std::string steps = "time,triangles,seconds\n";

  void add_frame(double time, std::int64_t triangles, double seconds) {
    ++frames;
    most_triangles = std::max(most_triangles, triangles);
    steps += fmt::format("{:.12g},{},{:.4g}\n", time, triangles, seconds);
  }

  /// Collective.
  void write(const Comm& comm, const std::string& status, const std::string& message = "") const {
    const double cpu_seconds = comm.sum(cpu_clock.elapsed());
    on_root(comm, [&] {
      Json record{{"format", series_format}, {"status", status}};
      if (!message.empty()) record["message"] = message;
      record.update({{"ranks", comm.size()},
                     {"series", absolute(fs::path(job.series)).string()},
                     {"wrinkle", to_json(settings)},
                     {"frames", frames},
                     {"wall_seconds", clock.elapsed()},
                     {"cpu_seconds", cpu_seconds}});
      write_file(fs::path(job.folder) / steps_file, steps);
      write_file(fs::path(job.folder) / record_file, to_text(record));
    });
  }
};

/// A series in a folder of meshes would hide them from every reader.
void refuse_input_folder(const WrinkleJob& job) {
  std::error_code error;
  for (const fs::path input : {job.series, job.body}) {
    if (equivalent(input, job.folder, error))
      throw InputError(job.folder + ": this is the input; choose another folder");
  }
}

}  // namespace

std::string add_wrinkles(const Comm& comm, const WrinkleJob& job) {
  const Profile clock;
  const CpuClock cpu_clock;
  collectively(comm, [&] { refuse_input_folder(job); });
  RunFolder output(comm, job.folder, replace_if(job.overwrite));

  WrinkleSettings settings;
  std::unique_ptr<CoarseAnimation> animation;
  stoppably(comm, "reading the frames", [&] {
    settings = read_wrinkle_settings(job.method, job.overrides, job.series);
    animation = std::make_unique<CoarseAnimation>(comm, job);
  });
  const std::int64_t count = comm.min(animation->frame_count());
  check_each_frame(comm, count, [&](std::int64_t number) { animation->read(number); });

  Guide& guide = animation->guide;
  collectively(comm, [&] { describe_cloth(job.series, settings, animation->seams, guide); });
  guide.patterns = std::move(settings.patterns);
  if (job.own_method) settings.resolved.set("type", to_value(job.own_name));
  WrinkleRecord record{job, settings.resolved, clock, cpu_clock};
  const LongPhase phase("wrinkling",
                        [&] { return fmt::format("frame {} of {}", record.frames, count); });
  const std::unique_ptr<Augmenter> method = (job.own_method ? job.own_method : settings.method)();
  method->attach(comm, guide);

  std::optional<DenseFrames> frames;
  try {
    for (std::int64_t number = 0; number < count; ++number) {
      stop_if_asked(comm);
      const double began = clock.elapsed();
      std::unique_ptr<GuideFrame> frame;
      collectively(comm, [&] { frame = std::make_unique<GuideFrame>(animation->load(number)); });
      DensePart part = method->augment(*frame);
      animation->stitches->close(*frame, part);
      keep_clear(comm, guide, *frame, settings.clearance, part);
      undo_crossings(comm, guide, *frame, part);

      // Only the first result shows which files the method has, and that it accepts this input.
      if (number == 0) {
        DenseFrames::reserve_in(output, *animation->appearance, part);
        output.begin();
        frames.emplace(output, guide, *animation->appearance, *animation->stitches,
                       method->keeps_mesh() ? count : 0);
        record.write(comm, "running");
      }
      frames->append(animation->loaded, part);
      record.add_frame(frame->time, comm.sum<std::int64_t>(std::ssize(part.triangles)),
                       clock.elapsed() - began);
    }
  } catch (const CollectiveError& error) {
    if (frames)
      record.write(comm, error.status() == ExitStatus::resumable ? "stopped" : "failed",
                   error.what());
    throw;
  }
  record.write(comm, "done");
  return fmt::format("Wrote {} frames of up to {} triangles to {} in {:.1f} s.", count,
                     record.most_triangles, job.folder, clock.elapsed());
}

}  // namespace weft
