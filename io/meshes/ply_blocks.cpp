#include <utility>

#include "framework/parallel/blocks.hpp"
#include "io/files.hpp"
#include "io/meshes/face_blocks.hpp"
#include "io/meshes/ply_header.hpp"

namespace weft {
namespace {

using namespace ply;

constexpr std::int64_t longest_header = 1 << 16, longest_list = 64;

/// Where an element's records lie, if all are as long as the first.
struct Records {
  const ElementType* type = nullptr;
  std::int64_t first_byte = 0, stride = 0;
  /// Of each property's list, or 1 for a scalar.
  std::vector<std::int64_t> lengths;
};

class Splitter {
 public:
  Splitter(const std::filesystem::path& path, std::endian order) : path_(path), order_(order) {}

  std::optional<Records> measure(const ElementType& type, std::int64_t first_byte) const {
    Records records{&type, first_byte, 0, {}};
    for (const Property& property : type.properties) {
      double length = 1;
      if (property.count_type) {
        const std::string bytes = read_part(path_, first_byte + records.stride, 8);
        length = bytes.size() < property.count_type->bytes
                     ? -1
                     : property.count_type->load(bytes, order_);
        records.stride += static_cast<std::int64_t>(property.count_type->bytes);
      }
      if (!(length >= 0 && length <= longest_list)) return std::nullopt;
      records.lengths.push_back(static_cast<std::int64_t>(length));
      records.stride += records.lengths.back() * static_cast<std::int64_t>(property.type.bytes);
    }
    const auto left = static_cast<std::int64_t>(file_size(path_)) - first_byte;
    if (records.stride == 0 || type.count <= 0 || type.count > left / records.stride)
      return std::nullopt;
    return records;
  }

  /// Calls `take(role, value)` for each number of this rank's records. False if their lengths vary.
  template <class Take>
  bool read(const Comm& comm, const Records& records, Take&& take) const {
    const Blocks mine(comm, records.type->count);
    const std::int64_t size = (mine.end() - mine.begin()) * records.stride;
    const std::string all =
        read_part(path_, records.first_byte + mine.begin() * records.stride, size);
    if (std::ssize(all) != size) return false;
    std::string_view bytes = all;
    const auto next = [&](const Type& type) {
      return type.load(std::exchange(bytes, bytes.substr(type.bytes)), order_);
    };
    while (!bytes.empty()) {
      for (std::size_t p = 0; p < records.lengths.size(); ++p) {
        const Property& property = records.type->properties[p];
        if (property.count_type &&
            next(*property.count_type) != static_cast<double>(records.lengths[p]))
          return false;
        for (std::int64_t k = 0; k < records.lengths[p]; ++k)
          take(property.role, next(property.type));
      }
    }
    return true;
  }

 private:
  const std::filesystem::path& path_;
  std::endian order_;
};

/// How many numbers of a role each record has, or -1 if several properties have that role.
std::int64_t length_of(const Records& records, Role role) {
  const std::vector<Property>& properties = records.type->properties;
  const auto count = std::ranges::count(properties, role, &Property::role);
  return count == 1 ? records.lengths[std::ranges::find(properties, role, &Property::role) -
                                      properties.begin()]
                    : -std::min<std::int64_t>(count, 1);
}

bool read_points(const Comm& comm, const Splitter& splitter, const Records& records,
                 FaceBlocks& blocks) {
  const auto has = [&](Role role) { return length_of(records, role) == 1; };
  if (!has(Role::x) || !has(Role::y) || !has(Role::z)) return false;
  std::array<std::vector<double>, 5> numbers;  // by role
  const bool is_read = splitter.read(comm, records, [&](Role role, double value) {
    if (role <= Role::v) numbers[static_cast<int>(role)].push_back(value);
  });
  blocks.vertex_count = records.type->count;
  for (std::size_t k = 0; is_read && k < numbers[0].size(); ++k) {
    blocks.points.push_back({numbers[0][k], numbers[1][k], numbers[2][k]});
    if (has(Role::u) && has(Role::v)) blocks.point_uv.push_back({numbers[3][k], numbers[4][k]});
  }
  return is_read;
}

bool read_faces(const Comm& comm, const Splitter& splitter, const Records& records,
                FaceBlocks& blocks) {
  blocks.face_count = records.type->count;
  blocks.corners_per_face = length_of(records, Role::corners);
  const bool is_textured = length_of(records, Role::texture) == 2 * blocks.corners_per_face;
  std::vector<double> texture;
  bool are_whole = true;
  const bool is_read = splitter.read(comm, records, [&](Role role, double value) {
    if (role == Role::texture && is_textured) texture.push_back(value);
    if (role != Role::corners) return;
    are_whole &= value == std::floor(value) && std::abs(value) < 1e15;
    if (are_whole) blocks.corners.push_back(static_cast<VertexId>(value));
  });
  for (std::size_t k = 0; k + 1 < texture.size(); k += 2)
    blocks.corner_uv.push_back({texture[k], texture[k + 1]});
  return is_read && are_whole && blocks.corners_per_face >= 3;
}

std::optional<FaceBlocks> read_blocks(const Comm& comm, const std::filesystem::path& path) {
  const std::string start = read_part(path, 0, longest_header);
  const MeshBuilder builder(path.string());
  Scanner scanner(start, builder);
  Header header;
  try {
    header = read_header(scanner);
  } catch (const InputError&) {
    return std::nullopt;
  }
  if (!header.order || header.elements.size() < 2 || header.elements[0].name != "vertex" ||
      header.elements[1].name != "face")
    return std::nullopt;
  const Splitter splitter(path, *header.order);
  const auto points =
      splitter.measure(header.elements[0], std::ssize(start) - std::ssize(scanner.rest()));
  if (!points) return std::nullopt;
  const auto faces = splitter.measure(header.elements[1],
                                      points->first_byte + points->stride * points->type->count);
  // What follows the faces is for one rank to check.
  if (faces && header.elements.size() == 2 &&
      std::cmp_less(faces->first_byte + faces->stride * faces->type->count + 2, file_size(path)))
    return std::nullopt;
  FaceBlocks blocks;
  if (faces && read_points(comm, splitter, *points, blocks) &&
      read_faces(comm, splitter, *faces, blocks))
    return blocks;
  return std::nullopt;
}

}  // namespace

std::optional<FaceBlocks> read_ply_blocks(const Comm& comm, const std::filesystem::path& path) {
  std::optional<FaceBlocks> blocks;
  collectively(comm, [&] { blocks = read_blocks(comm, path); });
  return comm.any(!blocks) ? std::nullopt : std::move(blocks);
}

}  // namespace weft
