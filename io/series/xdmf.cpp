#include "io/series/xdmf.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "io/files.hpp"

namespace weft {

namespace {

constexpr std::string_view instruction_start = "<?room  ",
                           closing = "</Grid>\n</Domain>\n</Xdmf>\n";
constexpr std::size_t least_blank_bytes = 1 << 14;

std::string item(const XdmfArray& array) {
  return fmt::format(
      R"(<DataItem Dimensions="{}{}" NumberType="{}" Precision="{}" Format="HDF">{}</DataItem>)",
      array.rows, array.columns > 0 ? fmt::format(" {}", array.columns) : "",
      array.integer ? "Int" : "Float", array.bytes, array.dataset);
}

}  // namespace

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

XdmfFile::~XdmfFile() {
  try {
    if (shown_ > 0)
      write_file(path_, fmt::format("{}{}{}", xdmf_opening, frames_.substr(0, shown_), closing));
  } catch (const std::exception&) {
    return;  // The file is valid as it stands.
  }
}

std::string XdmfFile::instruction_after(std::size_t size) {
  // At a multiple of its length, it lies within one page, so no kill can leave it half blanked.
  const std::size_t length = instruction_start.size();
  return std::string((length - size % length) % length, ' ').append(instruction_start);
}

void XdmfFile::write() {
  std::string text = frames_.substr(shown_);
  text += instruction_after(blank_begin_ + text.size());

  if (blank_begin_ + text.size() < blank_end_) {
    std::fstream file(path_, std::ios::in | std::ios::out | std::ios::binary);
    file.seekp(static_cast<std::streamoff>(blank_begin_)) << text << std::flush;
    file.seekp(static_cast<std::streamoff>(blank_begin_ - instruction_start.size()))
        << std::string(instruction_start.size(), ' ') << std::flush;
    if (!file) cannot_write(path_);
    blank_begin_ += text.size();
  } else {
    text = std::string(xdmf_opening) + frames_;
    text += instruction_after(text.size());
    const std::size_t blanks = std::max(least_blank_bytes, frames_.size());
    write_file(path_, fmt::format("{}{}?>\n{}", text, std::string(blanks, ' '), closing));
    blank_begin_ = text.size();
    blank_end_ = blank_begin_ + blanks;
  }
  shown_ = frames_.size();
}

}  // namespace weft
