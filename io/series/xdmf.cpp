#include "io/series/xdmf.hpp"

#include <fmt/format.h>

#include "io/files.hpp"

namespace weft {

XdmfFile::XdmfFile(std::filesystem::path path, std::string data_file)
    : path_(std::move(path)), data_file_(std::move(data_file)) {}

void XdmfFile::add(const XdmfFrame& frame) {
  const bool has_lines = frame.triangles.columns == 2;
  std::string text = fmt::format(
      "<Grid Name=\"frame\" GridType=\"Uniform\">\n <Time Value=\"{}\"/>\n"
      " <Topology TopologyType={} NumberOfElements=\"{}\">{}</Topology>\n"
      " <Geometry GeometryType=\"XYZ\">{}</Geometry>\n",
      frame.time, has_lines ? R"("Polyline" NodesPerElement="2")" : R"("Triangle")",
      frame.triangles.rows / (has_lines ? 1 : 3), item(frame.triangles), item(frame.points));
  for (const auto& [centre, fields] :
       {std::pair{"Node", &frame.point_fields}, {"Cell", &frame.cell_fields}}) {
    for (const XdmfArray& field : *fields) {
      const char* type = field.columns == 3 ? "Vector" : "Matrix";
      text +=
          fmt::format(" <Attribute Name=\"{}\" AttributeType=\"{}\" Center=\"{}\">{}</Attribute>\n",
                      field.name, field.columns == 0 ? "Scalar" : type, centre, item(field));
    }
  }
  frames_ += text + "</Grid>\n";
}

std::string XdmfFile::item(const XdmfArray& array) const {
  return fmt::format(
      R"(<DataItem Dimensions="{}{}" NumberType="{}" Precision="{}" Format="HDF">{}:{}</DataItem>)",
      array.rows, array.columns > 0 ? fmt::format(" {}", array.columns) : "",
      array.integer ? "Int" : "Float", array.bytes, data_file_, array.dataset);
}

void XdmfFile::write() const {
  write_file(path_,
             "<?xml version=\"1.0\"?>\n<Xdmf Version=\"3.0\">\n<Domain>\n"
             "<Grid Name=\"frames\" GridType=\"Collection\" CollectionType=\"Temporal\">\n" +
                 frames_ + "</Grid>\n</Domain>\n</Xdmf>\n");
}

}  // namespace weft
