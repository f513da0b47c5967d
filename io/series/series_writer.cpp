#include "io/series/series_writer.hpp"

#include <numeric>
#include <optional>

#include "io/files.hpp"
#include "io/series/hdf5_filler.hpp"
#include "io/series/run_files.hpp"
#include "io/series/series_places.hpp"
#include "io/series/vtkhdf_reader.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

// Room is made for this many frames at first, and then for this multiple of those there are.
constexpr std::int64_t first_room = 512, growth = 3;

// VTK's reader overruns its memory if this list is longer than the count of frames.
constexpr const char* times_dataset = "/VTKHDF/Steps/Values";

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
  fs::path stem;
  SeriesPlan plan;
  fs::path path = stem.string() + ".vtkhdf";
  XdmfFile xdmf{stem.string() + ".xdmf"};
  bool takes_any_mesh = plan.frames_to_come <= 0;
  SeriesPlaces places = {};
  /// The room in a series of one mesh, in frames. In any other, each dataset has its own.
  std::int64_t room = 0;
  std::map<std::string, Slice> rooms = {};
  /// The frames that are complete, the room for their times, and those that have links to views.
  std::int64_t complete = 0, time_room = 0, linked = 0;
  std::optional<Hdf5Filler> filler = {};

  /// HDF5 cannot change a file's structure in one piece. So a series changes it seldom, and in a
  /// copy that then takes the file's place.
  void restructure(const FrameShape& shape, const std::function<void(Hdf5Layout&)>& change) {
    const bool is_new = !filler;
    time_room = (growth + 1) * std::max(first_room / 2, complete + 1);
    filler.reset();
    comm.barrier();
    std::optional<Draft> draft;
    on_root(comm, [&] {
      draft.emplace(path);
      if (!is_new) draft->copy_original();
      Hdf5Layout layout(draft->path(),
                        is_new ? Hdf5Layout::Mode::create : Hdf5Layout::Mode::extend);
      if (is_new) begin_series(layout, shape);
      layout.give_room(times_dataset, complete, time_room);
      change(layout);
      layout.close();
    });
    // By the draft's name, since other machines may remember the old file under the final one.
    filler.emplace(comm, comm.broadcast(draft ? draft->path().string() : ""), path);
    on_root(comm, [&] { draft->commit(Durability::against_crashes); });
  }

  /// Goes on to the next frame of a series of one mesh, whose tables are written ahead.
  void advance_as_planned(const FrameShape& shape) {
    if (places.frame_count() == room) {
      const std::int64_t count =
          std::clamp<std::int64_t>(plan.frames_to_come, 1, std::max(first_room, growth * room));
      restructure(shape, [&](Hdf5Layout& layout) { places.lay_out(layout, shape, count); });
      room += count;
    }
    places.advance(shape);
    --plan.frames_to_come;
  }

  /// Goes on to a frame of any size, and fills in its tables. When one dataset is full, all get
  /// twice the room that they need.
  void advance_freely(const FrameShape& shape) {
    places.advance(shape);
    const auto tables = places.table_rows(shape);
    std::vector<Slice> needed;
    for (const ArrayShape& array : shape) needed.push_back(places.slice(array.name));
    for (const auto& [row, values] : tables) needed.push_back(row);
    if (std::ranges::any_of(needed, [&](const Slice& slice) {
          return !rooms.contains(slice.dataset) ||
                 slice.first + slice.rows > rooms[slice.dataset].rows;
        })) {
      for (const auto& [dataset, first, rows, columns, type] : needed)
        rooms[dataset] = {dataset, 0, 2 * (first + rows), columns, type};
      restructure(shape, [&](Hdf5Layout& layout) {
        for (const auto& [name, slice] : rooms) layout.grow_to(slice, usual_rows(shape, name));
        for (; linked < 2 * places.frame_count(); ++linked)
          layout.link_to_file("/Frames/" + std::to_string(linked),
                              views_name(stem.filename(), linked));
      });
    }
    for (const auto& [row, values] : tables)
      filler->write(row, H5T_NATIVE_INT64, values.data(), comm.is_root() ? 1 : 0);
  }

  std::int64_t usual_rows(const FrameShape& shape, const std::string& dataset) const {
    for (const ArrayShape& array : shape) {
      if (places.slice(array.name).dataset == dataset) return std::max(plan.usual_rows, array.rows);
    }
    return 0;
  }

  /// On the first rank: adds the latest frame to the XDMF file, which is still to be written.
  void describe(const FrameShape& shape, double time) {
    const std::string name = path.filename();
    const auto file_of = [&](std::int64_t frame) {
      return takes_any_mesh ? views_name(stem.filename(), frame) : name;
    };
    xdmf.add(places.describe(shape, time, file_of));
    if (!takes_any_mesh) return;
    const fs::path file = stem.parent_path() / file_of(places.frame_count() - 1);
    make_folder(file.parent_path());
    const Draft draft(file);
    Hdf5Layout layout(draft.path(), Hdf5Layout::Mode::create);
    layout.set_attribute("/", "weft_format", {series_format});
    for (const auto& [view, rows] : places.new_views(shape))
      layout.add_view(view, rows, "../" + name);
    layout.close();
    draft.commit(Durability::against_kills);
  }
};

SeriesWriter::SeriesWriter(const Comm& comm, const fs::path& stem, const SeriesPlan& plan)
    : file_(new File{comm, stem, plan}) {}

SeriesWriter::~SeriesWriter() = default;

bool SeriesWriter::takes_any_mesh() const { return file_->takes_any_mesh; }

void SeriesWriter::go_back(std::int64_t kept, const FramePart& like) {
  if (kept == 0) return;
  File& file = *file_;
  FrameShape shape = FrameArrays(file.comm, like, file.plan.single_precision).shape;
  std::optional<VtkhdfReader> reader;
  on_root(file.comm, [&] {
    file.room = reader.emplace(file.path).room();
    file.time_room = reader->room_for_times();
    file.takes_any_mesh |=
        !reader->is_of_one_mesh() || std::ranges::any_of(shape, [&](const ArrayShape& array) {
          return reader->rows_of(0, array.name)[1] != array.rows;
        });
  });
  file.room = file.comm.max(file.room);
  file.time_room = file.comm.max(file.time_room);
  file.takes_any_mesh = file.comm.any(file.takes_any_mesh);

  std::vector<std::array<std::int64_t, 2>> stored;
  on_root(file.comm, [&] {
    for (std::int64_t frame = 0; frame < kept && file.takes_any_mesh; ++frame) {
      for (const ArrayShape& array : shape) stored.push_back(reader->rows_of(frame, array.name));
    }
  });
  file.comm.broadcast(stored);
  collectively(file.comm, [&] {
    for (std::int64_t frame = 0; frame < kept; ++frame) {
      for (std::size_t k = 0; k < shape.size() && file.takes_any_mesh; ++k) {
        const auto [first, rows] = stored[frame * shape.size() + k];
        shape[k].rows = rows;
        shape[k].unchanged = frame > 0 && first == file.places.slice(shape[k].name).first;
      }
      file.places.advance(shape);
      if (reader) file.describe(shape, reader->time(frame));
    }
    if (reader) file.xdmf.write();
    reader.reset();
  });
  file.filler.emplace(file.comm, file.path, file.path);
  file.filler->overwrite_attribute("/VTKHDF/Steps", "NSteps", file.complete = kept);
  if (file.time_room == 0) file.restructure(shape, [](Hdf5Layout&) {});
  file.filler->resize(times_dataset, kept);
}

void SeriesWriter::append(double time, const FramePart& part) {
  File& file = *file_;
  const FrameArrays arrays(file.comm, part, file.plan.single_precision);
  file.takes_any_mesh ? file.advance_freely(arrays.shape) : file.advance_as_planned(arrays.shape);
  if (file.complete == file.time_room) file.restructure(arrays.shape, [](Hdf5Layout&) {});
  for (std::size_t k = 0; k < arrays.shape.size(); ++k) {
    const auto& [type, values, count] = arrays.mine[k];
    if (file.places.is_new(arrays.shape[k].name))
      file.filler->write(file.places.slice(arrays.shape[k].name), type, values, count);
  }
  file.filler->write({times_dataset, file.complete, 1, 0, H5T_NATIVE_DOUBLE}, H5T_NATIVE_DOUBLE,
                     &time, file.comm.is_root() ? 1 : 0);

  // The count rises last, so a reader never sees a frame that is not all there.
  file.filler->flush();
  file.filler->resize(times_dataset, ++file.complete);
  file.filler->overwrite_attribute("/VTKHDF/Steps", "NSteps", file.complete);
  on_root(file.comm, [&] {
    file.describe(arrays.shape, time);
    file.xdmf.write();
  });
}

}  // namespace weft
