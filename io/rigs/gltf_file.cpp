#include "io/rigs/gltf_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "io/files.hpp"
#include "io/json.hpp"
#include "io/meshes/scanner.hpp"

namespace weft {
namespace {

constexpr std::uintmax_t most_bytes = 1 << 30;
constexpr double most_numbers = 3e8;
constexpr std::size_t binary_header = 20;

template <class Number>
double component(std::string_view bytes, bool is_normalised) {
  const auto value = static_cast<double>(load_binary<Number>(bytes, std::endian::little));
  return is_normalised
             ? std::max(-1.0, value / static_cast<double>(std::numeric_limits<Number>::max()))
             : value;
}

}  // namespace

GltfFile::GltfFile(std::filesystem::path path) : path_(std::move(path)) {
  std::string bytes = read_file(path_, most_bytes), error, warning;
  const bool is_binary = bytes.starts_with("glTF") && bytes.size() >= binary_header;
  if (!is_binary) bytes = decode_text(std::move(bytes));
  require_shallow_json(
      is_binary ? std::string_view(bytes).substr(
                      binary_header, load_binary<std::uint32_t>(std::string_view(bytes).substr(12),
                                                                std::endian::little))
                : bytes,
      path_.string());
  tinygltf::TinyGLTF loader;
  loader.SetImageLoader([](auto...) { return true; }, nullptr);
  const auto size = static_cast<unsigned>(bytes.size());
  const std::string folder = absolute(path_).parent_path();
  const bool is_read =
      is_binary ? loader.LoadBinaryFromMemory(&model_, &error, &warning,
                                              reinterpret_cast<const unsigned char*>(bytes.data()),
                                              size, folder)
                : loader.LoadASCIIFromString(&model_, &error, &warning, bytes.data(), size, folder);
  for (const std::string& extension : model_.extensionsRequired) {
    if (extension.ends_with("_compression"))
      fail("its meshes are compressed by " + printable(extension), "export it without compression");
  }
  if (!is_read)
    fail("this is no sound glTF 2.0 file (" + printable(error.substr(0, error.find('\n'))) + ")");
}

void GltfFile::spend(double numbers) {
  spent_ += numbers;
  if (spent_ > most_numbers)
    fail(fmt::format("it holds over {:g} numbers, which is the limit", most_numbers),
         "export a lighter mesh");
}

std::vector<double> GltfFile::decode(const Layout& layout, std::size_t count, int width,
                                     bool is_normalised) const {
  static const std::map<int, double (*)(std::string_view, bool)> readers{
      {TINYGLTF_COMPONENT_TYPE_BYTE, component<std::int8_t>},
      {TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE, component<std::uint8_t>},
      {TINYGLTF_COMPONENT_TYPE_SHORT, component<std::int16_t>},
      {TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, component<std::uint16_t>},
      {TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT, component<std::uint32_t>},
      {TINYGLTF_COMPONENT_TYPE_FLOAT, component<float>}};
  const auto reader = readers.find(layout.component_type);
  if (reader == readers.end())
    fail(fmt::format("there is no component type {}", layout.component_type));
  const tinygltf::BufferView& view = at(model_.bufferViews, layout.view, "buffer view");
  const std::vector<unsigned char>& data = at(model_.buffers, view.buffer, "buffer").data;
  const std::size_t size = tinygltf::GetComponentSizeInBytes(layout.component_type),
                    stride = view.byteStride > 0 ? view.byteStride : size * width;
  if (view.byteOffset > data.size() || view.byteLength > data.size() - view.byteOffset ||
      layout.offset > view.byteLength ||
      (count > 0 && (count - 1) * stride + size * width > view.byteLength - layout.offset))
    fail(fmt::format("buffer view {} is too short for what it should hold", layout.view));
  const std::string_view bytes(reinterpret_cast<const char*>(data.data()) + view.byteOffset,
                               view.byteLength);
  std::vector<double> values(count * width);
  for (std::size_t k = 0; k < values.size(); ++k)
    values[k] =
        reader->second(bytes.substr(layout.offset + k / width * stride + k % width * size),
                       is_normalised && layout.component_type != TINYGLTF_COMPONENT_TYPE_FLOAT);
  return values;
}

std::vector<double> GltfFile::numbers(int accessor, int width, std::int64_t count) {
  const tinygltf::Accessor& given = at(model_.accessors, accessor, "accessor");
  if (tinygltf::GetNumComponentsInType(given.type) != width || given.count == 0 ||
      (count >= 0 && std::cmp_not_equal(given.count, count)))
    fail(fmt::format("accessor {} has the wrong type or count for its use", accessor));
  spend(static_cast<double>(given.count) * width);
  std::vector<double> values =
      given.bufferView < 0 ? std::vector<double>(given.count * width)
                           : decode({given.bufferView, given.byteOffset, given.componentType},
                                    given.count, width, given.normalized);
  if (const auto& sparse = given.sparse; sparse.isSparse) {
    if (sparse.count < 0 || std::cmp_greater(sparse.count, given.count))
      fail(fmt::format("accessor {} replaces more items than it has", accessor));
    const std::vector<double> rows =
        decode({sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset),
                sparse.indices.componentType},
               sparse.count, 1, false);
    const std::vector<double> changes =
        decode({sparse.values.bufferView, static_cast<std::size_t>(sparse.values.byteOffset),
                given.componentType},
               sparse.count, width, given.normalized);
    for (std::size_t k = 0; k < rows.size(); ++k) {
      if (!(rows[k] >= 0 && rows[k] < static_cast<double>(given.count)))
        fail(fmt::format("accessor {} replaces an item that it does not have", accessor));
      std::copy_n(&changes[k * width], width, &values[static_cast<std::size_t>(rows[k]) * width]);
    }
  }
  if (!std::ranges::all_of(values, [](double x) { return std::isfinite(x); }))
    fail(fmt::format("accessor {} has a number that is not finite", accessor));
  return values;
}

void GltfFile::fail(const std::string& problem, const std::string& remedy) const {
  throw InputError(path_.string() + ": " + problem + "; " + remedy);
}

}  // namespace weft
