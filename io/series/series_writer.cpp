#include "io/series/series_writer.hpp"

#include <fmt/core.h>

#include "io/series/growing_file.hpp"
#include "io/series/xdmf.hpp"

namespace weft {
namespace {

using Count = std::int64_t;

}  // namespace

/// A "part" of the format is a topology, which frames share while it lasts.
struct SeriesWriter::File {
  struct Stored {
    Slice slice;
    XdmfArray view;
  };

  Comm comm;
  GrowingFile data;
  std::unique_ptr<XdmfFile> xdmf;
  Count frames = 0, parts = 0, first_cell = 0, cells = 0;
  std::map<std::string, Stored> latest;

  /// XDMF readers cannot take a slice of a dataset, so each frame's rows get a virtual one.
  template <class Number>
  const Stored& store(const std::string& dataset, std::span<const Number> values, int columns,
                      bool unchanged) {
    if (unchanged && latest.contains(dataset)) return latest[dataset];
    const Slice slice = data.append("/VTKHDF/" + dataset, values, columns);
    const std::string view = fmt::format("/Frames/{}/{}", frames, dataset),
                      name = dataset.substr(dataset.find('/') + 1);
    data.add_view(view, slice);
    return latest[dataset] = {
               slice,
               {name, view, slice.rows, columns, std::is_integral_v<Number>, sizeof(Number)}};
  }

  void add_part(const FramePart& part, Count point_count) {
    const Count count = std::ssize(part.triangles), before = comm.sum_before(count);
    std::vector<Count> offsets(comm.is_root() ? 1 : 0, 0);
    for (Count t = 1; t <= count; ++t) offsets.push_back(3 * (before + t));
    first_cell += cells;
    cells = comm.sum(count);
    data.append_row<Count>("/VTKHDF/NumberOfPoints", {point_count});
    for (const std::string kind : {"Vertices", "Lines", "Polygons", "Strips"}) {
      const std::string group = "/VTKHDF/" + kind;
      const bool used = kind == "Polygons";
      data.append_row<Count>(group + "/NumberOfCells", {used ? cells : 0});
      data.append_row<Count>(group + "/NumberOfConnectivityIds", {used ? 3 * cells : 0});
      if (used) {
        data.append<Count>(group + "/Offsets", offsets);
      } else {
        data.append_row<Count>(group + "/Offsets", {0});
        data.append<Count>(group + "/Connectivity", {});
      }
    }
    ++parts;
  }

  std::vector<XdmfArray> add_fields(const std::string& group,
                                    const std::vector<FrameField>& fields) {
    std::vector<XdmfArray> views;
    for (const FrameField& field : fields) {
      const auto keep = [&](auto values) {
        return store(group + "/" + field.name, values, field.components > 1 ? field.components : 0,
                     field.unchanged);
      };
      const Stored stored = std::visit(keep, field.values);
      data.append_row<Count>(fmt::format("/VTKHDF/Steps/{}Offsets/{}", group, field.name),
                             {stored.slice.first});
      views.push_back(stored.view);
    }
    return views;
  }
};

SeriesWriter::SeriesWriter(const Comm& comm, const std::filesystem::path& stem)
    : file_(new File{comm, GrowingFile(comm, stem.string() + ".vtkhdf"), {}, 0, 0, 0, 0, {}}) {
  GrowingFile& data = file_->data;
  for (const char* group :
       {"PointData", "CellData", "Steps/PointDataOffsets", "Steps/CellDataOffsets"})
    data.add_group(std::string("/VTKHDF/") + group);
  data.set_attribute("/", "weft_format", {series_format});
  data.set_attribute("/VTKHDF", "Version", {2, 0});
  data.set_attribute("/VTKHDF", "Type", std::string("PolyData"));
  data.set_attribute("/VTKHDF/Steps", "NSteps", {Count{0}});
  data.flush();
  on_root(comm, [&] {
    file_->xdmf =
        std::make_unique<XdmfFile>(stem.string() + ".xdmf", stem.filename().string() + ".vtkhdf");
  });
}

SeriesWriter::~SeriesWriter() = default;

void SeriesWriter::append(double time, const FramePart& part) {
  File& file = *file_;
  GrowingFile& data = file.data;
  const bool same_part = part.triangles_unchanged && file.frames > 0;
  const std::span coordinates(reinterpret_cast<const double*>(part.points.data()),
                              3 * part.points.size());
  const std::span corners(reinterpret_cast<const VertexId*>(part.triangles.data()),
                          3 * part.triangles.size());
  const File::Stored points = file.store("Points", coordinates, 3, part.points_unchanged);
  const File::Stored triangles = file.store("Polygons/Connectivity", corners, 0, same_part);
  if (!same_part) file.add_part(part, points.slice.rows);
  const XdmfFrame frame{time, points.view, triangles.view,
                        file.add_fields("PointData", part.point_fields),
                        file.add_fields("CellData", part.cell_fields)};

  data.append_row<double>("/VTKHDF/Steps/Values", {time});
  data.append_row<Count>("/VTKHDF/Steps/PartOffsets", {file.parts - 1});
  data.append_row<Count>("/VTKHDF/Steps/NumberOfParts", {1});
  data.append_row<Count>("/VTKHDF/Steps/PointOffsets", {points.slice.first});
  data.append_row<Count>("/VTKHDF/Steps/CellOffsets", {0, 0, file.first_cell, 0});
  data.append_row<Count>("/VTKHDF/Steps/ConnectivityIdOffsets", {0, 0, triangles.slice.first, 0});
  // The count rises last, so a reader never sees a frame that is not all there.
  data.flush();
  data.set_attribute("/VTKHDF/Steps", "NSteps", {++file.frames});
  data.flush();
  on_root(file.comm, [&] { file.xdmf->append(frame); });
}

}  // namespace weft
