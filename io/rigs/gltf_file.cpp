#include "io/rigs/gltf_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "io/base64.hpp"
#include "io/files.hpp"
#include "io/meshes/scanner.hpp"

namespace weft {
namespace {

constexpr std::uintmax_t most_bytes = 1 << 30;
// Sparse morph targets and instances let a file stand for many more numbers than it holds.
constexpr double most_numbers = 3e8, most_numbers_per_byte = 200;
constexpr std::size_t binary_header = 12, chunk_header = 8;

struct Reader {
  std::size_t size;
  double (*read)(std::string_view, bool is_normalised);
};

template <class Number>
constexpr Reader reader_of{
    sizeof(Number), [](std::string_view bytes, bool is_normalised) {
      const auto value = static_cast<double>(load_binary<Number>(bytes, std::endian::little));
      return is_normalised && std::is_integral_v<Number>
                 ? std::max(-1.0, value / static_cast<double>(std::numeric_limits<Number>::max()))
                 : value;
    }};

/// Takes a chunk off the front of a binary file's body, if a whole one is there.
std::optional<std::string_view> take_chunk(std::string_view& body) {
  if (body.size() < chunk_header) return std::nullopt;
  const std::size_t length = load_binary<std::uint32_t>(body, std::endian::little);
  if (length > body.size() - chunk_header) return std::nullopt;
  return std::exchange(body, body.substr(chunk_header + length)).substr(chunk_header, length);
}

std::string percent_decoded(std::string_view uri) {
  std::string text;
  for (std::size_t k = 0; k < uri.size(); ++k) {
    unsigned char code = 0;
    const bool is_escape =
        uri[k] == '%' && k + 2 < uri.size() &&
        std::from_chars(&uri[k + 1], uri.data() + k + 3, code, 16).ptr == uri.data() + k + 3;
    text += is_escape ? static_cast<char>(code) : uri[k];
    if (is_escape) k += 2;
  }
  return text;
}

/// Whether a file that requires this extension is read correctly. Quantised attributes are decoded,
/// and the rest change only how a surface looks.
bool is_understood(std::string_view extension) {
  return std::ranges::any_of(
      std::array{"KHR_mesh_quantization", "KHR_materials_", "KHR_texture_", "EXT_texture_",
                 "MSFT_texture_", "KHR_lights_", "EXT_lights_", "KHR_techniques_", "KHR_xmp"},
      [&](const char* start) { return extension.starts_with(start); });
}

}  // namespace

GltfFile::GltfFile(std::filesystem::path path) : path_(std::move(path)) {
  std::string text = read_file(path_, most_bytes);
  bytes_read_ = static_cast<double>(text.size());
  if (text.starts_with("glTF") && text.size() >= binary_header) {
    std::string_view body = std::string_view(text).substr(binary_header);
    const std::optional<std::string_view> json = take_chunk(body), data = take_chunk(body);
    if (!json || (!data && body.size() >= chunk_header))
      fail("the file holds less than its header says", "copy or export it again");
    if (data) buffers_[-1] = *data;
    text = std::string(json->substr(0, json->find('\0')));
  }
  try {
    document_ = gltf::parse_document(decode_text(std::move(text)));
  } catch (const InputError& error) {
    fail(fmt::format("this is no sound glTF file ({})", error.what()));
  }
  if (!document_.version.starts_with("2."))
    fail("this is not glTF 2.0", "export it in that version");
  for (const std::string& extension : document_.required_extensions) {
    if (extension.ends_with("_compression"))
      fail("its meshes are compressed by " + printable(extension), "export it without compression");
    if (!is_understood(extension))
      fail("it requires the extension " + printable(extension) + ", which weft does not read",
           "export it without that extension");
  }
}

void GltfFile::spend(double numbers) {
  spent_ += numbers;
  if (spent_ > most_numbers)
    fail(fmt::format("it holds over {:g} numbers, which is the limit", most_numbers),
         "export a lighter mesh");
  if (spent_ > 1e5 + most_numbers_per_byte * bytes_read_)
    fail(fmt::format("it claims over {:g} numbers for each of its bytes", most_numbers_per_byte),
         "export it again, without sparse accessors or instances");
}

const std::string& GltfFile::buffer(int index) {
  const std::optional<std::string>& uri = at(document_.buffers, index, "buffer").uri;
  if (!uri) return buffers_[-1];
  const auto [entry, is_new] = buffers_.try_emplace(index);
  if (!is_new) return entry->second;
  if (uri->starts_with("data:")) {
    std::optional<std::string> bytes =
        from_base64(std::string_view(*uri).substr(uri->find(',') + 1));
    if (!bytes) fail(fmt::format("buffer {} is not in base 64", index));
    return entry->second = std::move(*bytes);
  }
  try {
    entry->second = read_file(path_.parent_path() / percent_decoded(*uri), most_bytes);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: buffer {}: {}", path_.string(), index, error.what()));
  }
  bytes_read_ += static_cast<double>(entry->second.size());
  if (bytes_read_ > 2 * most_bytes)
    fail("with its buffers it is over the limit of 2 GB", "export a lighter mesh");
  return entry->second;
}

std::vector<double> GltfFile::decode(const gltf::Layout& layout, std::size_t count, int width,
                                     bool is_normalised) {
  static const std::map<int, Reader> readers{
      {gltf::int8, reader_of<std::int8_t>},     {gltf::uint8, reader_of<std::uint8_t>},
      {gltf::int16, reader_of<std::int16_t>},   {gltf::uint16, reader_of<std::uint16_t>},
      {gltf::uint32, reader_of<std::uint32_t>}, {gltf::float32, reader_of<float>}};
  if (!readers.contains(layout.component_type))
    fail(fmt::format("there is no component type {}", layout.component_type));
  const auto [size, read] = readers.at(layout.component_type);
  const gltf::BufferView& view = at(document_.views, layout.view, "buffer view");
  const std::string_view data = buffer(view.buffer);
  const std::size_t stride = view.stride > 0 ? view.stride : size * width;
  if (std::int64_t{view.offset} + view.length > std::ssize(data) ||
      (count > 0 &&
       std::cmp_greater(layout.offset + (count - 1) * stride + size * width, view.length)))
    fail(fmt::format("buffer view {} is too short for what it should hold", layout.view));

  spend(static_cast<double>(count) * width);
  const std::string_view bytes = data.substr(view.offset, view.length);
  std::vector<double> values(count * width);
  for (std::size_t k = 0; k < values.size(); ++k)
    values[k] =
        read(bytes.substr(layout.offset + k / width * stride + k % width * size), is_normalised);
  return values;
}

std::vector<double> GltfFile::numbers(int accessor, int width, std::int64_t count) {
  static const std::map<int, std::string> types{
      {1, "SCALAR"}, {3, "VEC3"}, {4, "VEC4"}, {16, "MAT4"}};
  const gltf::Accessor& given = at(document_.accessors, accessor, "accessor");
  if (given.type != types.at(width) || given.count == 0 || (count >= 0 && given.count != count))
    fail(fmt::format("accessor {} has the wrong type or count for its use", accessor));

  if (given.layout.view < 0) spend(static_cast<double>(given.count) * width);
  std::vector<double> values = given.layout.view < 0
                                   ? std::vector<double>(std::size_t{1} * given.count * width)
                                   : decode(given.layout, given.count, width, given.is_normalised);
  if (const std::optional<gltf::Sparse>& sparse = given.sparse) {
    if (sparse->count > given.count)
      fail(fmt::format("accessor {} replaces more items than it has", accessor));
    const std::vector<double> rows = decode(sparse->indices, sparse->count, 1, false);
    const std::vector<double> changes =
        decode({sparse->values.view, sparse->values.offset, given.layout.component_type},
               sparse->count, width, given.is_normalised);
    for (std::size_t k = 0; k < rows.size(); ++k) {
      if (!(rows[k] >= 0 && rows[k] < given.count))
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
