#include "io/series/series_writer.hpp"

#include <numeric>
#include <optional>

#include "io/files.hpp"
#include "io/series/hdf5_filler.hpp"
#include "io/series/series_places.hpp"
#include "io/series/vtkhdf_reader.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

// Room is made for this many frames at first, and then for this multiple of those there are.
constexpr std::int64_t first_room = 512, growth = 3;

/// One rank's rows of an array.
struct Rows {
  hid_t type;
  const void* values;
  std::int64_t count;
};

/// A frame as a list of arrays.
struct FrameArrays {
  FrameShape shape;
  std::vector<Rows> mine;
  std::vector<std::int64_t> offsets, on_lines;

  /// Collective.
  FrameArrays(const Comm& comm, const FramePart& part, bool single_precision)
      : offsets(comm.is_root() ? 1 : 0, 0) {
    const std::int64_t count = std::ssize(part.triangles), before = comm.sum_before(count);
    for (std::int64_t t = 1; t <= count; ++t) offsets.push_back(3 * (before + t));
    const auto add = [&]<class Number>(const std::string& name, std::span<const Number> values,
                                       int columns, bool unchanged) {
      mine.push_back(
          {hdf5_type<Number>(), values.data(), std::ssize(values) / std::max(1, columns)});
      const bool narrow = single_precision && std::is_same_v<Number, double>;
      shape.push_back({name, comm.sum(mine.back().count), columns,
                       narrow ? H5T_NATIVE_FLOAT : mine.back().type, unchanged});
    };
    add(points_array, as_numbers(part.points), 3, part.points_unchanged);
    std::span corners(reinterpret_cast<const VertexId*>(part.triangles.data()), 3 * count);
    if (part.line_ends) {
      on_lines.resize(part.points.size());
      std::iota(on_lines.begin(), on_lines.end(), comm.sum_before(std::ssize(on_lines)));
      corners = on_lines;
      offsets.insert(offsets.end(), part.line_ends->begin(), part.line_ends->end());
    }
    const std::string cells = part.line_ends ? "Lines" : "Polygons";
    add(cells + "/Connectivity", corners, 0, part.triangles_unchanged);
    add(cells + "/Offsets", std::span<const std::int64_t>(offsets), 0, part.triangles_unchanged);
    for (const auto& [group, fields] :
         {std::pair{"PointData/", &part.point_fields}, {"CellData/", &part.cell_fields}}) {
      for (const FrameField& field : *fields) {
        std::visit(
            [&, name = group + field.name](auto values) {
              add(name, values, field.components > 1 ? field.components : 0, field.unchanged);
            },
            field.values);
      }
    }
  }
};

}  // namespace

struct SeriesWriter::File {
  Comm comm;
  fs::path path;
  SeriesPlan plan;
  XdmfFile xdmf;
  SeriesPlaces places = {};
  /// In frames.
  std::int64_t room = 0;
  std::optional<Hdf5Filler> filler = {};

  /// HDF5 cannot change a file's structure in one piece. So a planned series changes it seldom, and
  /// in a copy that then takes the file's place.
  void make_room(const FrameShape& shape) {
    const std::int64_t count =
        std::clamp<std::int64_t>(plan.frames_to_come, 1, std::max(first_room, growth * room));
    const auto lay_out = [&](const fs::path& file) {
      Hdf5Layout layout(file, room == 0 ? Hdf5Layout::Mode::create : Hdf5Layout::Mode::extend);
      places.lay_out(layout, shape, count, plan.usual_rows);
      layout.close();
    };

    if (room > 0 && plan.frames_to_come <= 0) {
      filler->restructure([&] { lay_out(path); });
    } else {
      filler.reset();
      comm.barrier();
      std::optional<Draft> draft;
      on_root(comm, [&] {
        draft.emplace(path);
        if (room > 0) draft->copy_original();
        lay_out(draft->path());
      });
      // By the draft's name, since other machines may remember the old file under the final one.
      filler.emplace(comm, comm.broadcast(draft ? draft->path().string() : ""), path);
      on_root(comm, [&] { draft->commit(Durability::against_crashes); });
    }
    room += count;
  }

  void set_frame_count() {
    filler->overwrite_attribute("/VTKHDF/Steps", "NSteps", places.frame_count());
  }
};

SeriesWriter::SeriesWriter(const Comm& comm, const fs::path& stem, const SeriesPlan& plan)
    : file_(new File{comm, stem.string() + ".vtkhdf", plan,
                     XdmfFile(stem.string() + ".xdmf", stem.filename().string() + ".vtkhdf")}) {}

SeriesWriter::~SeriesWriter() = default;

void SeriesWriter::go_back(std::int64_t kept, const FramePart& like) {
  if (kept == 0) return;
  File& file = *file_;
  const FrameArrays arrays(file.comm, like, file.plan.single_precision);
  std::optional<VtkhdfReader> reader;
  on_root(file.comm, [&] { file.room = reader.emplace(file.path).room(); });
  file.room = file.comm.max(file.room);
  collectively(file.comm, [&] {
    for (std::int64_t frame = 0; frame < kept; ++frame) {
      file.places.advance(arrays.shape);
      if (reader) file.xdmf.add(file.places.describe(arrays.shape, reader->time(frame)));
    }
    if (reader) file.xdmf.write();
    reader.reset();
  });
  file.filler.emplace(file.comm, file.path, file.path);
  file.set_frame_count();
}

void SeriesWriter::append(double time, const FramePart& part) {
  File& file = *file_;
  const FrameArrays arrays(file.comm, part, file.plan.single_precision);
  if (file.places.frame_count() == file.room) file.make_room(arrays.shape);
  file.places.advance(arrays.shape);
  --file.plan.frames_to_come;

  for (std::size_t k = 0; k < arrays.shape.size(); ++k) {
    const auto& [type, values, count] = arrays.mine[k];
    if (file.places.is_new(arrays.shape[k].name))
      file.filler->write(file.places.slice(arrays.shape[k].name), type, values, count);
  }
  file.filler->write(
      {"/VTKHDF/Steps/Values", file.places.frame_count() - 1, 1, 0, H5T_NATIVE_DOUBLE},
      H5T_NATIVE_DOUBLE, &time, file.comm.is_root() ? 1 : 0);

  // The count rises last, so a reader never sees a frame that is not all there.
  file.filler->flush();
  file.set_frame_count();
  on_root(file.comm, [&] {
    file.xdmf.add(file.places.describe(arrays.shape, time));
    file.xdmf.write();
  });
}

}  // namespace weft
