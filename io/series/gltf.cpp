#include "io/series/gltf.hpp"

#include <fmt/core.h>
#include <tiny_gltf.h>

#include <algorithm>
#include <numeric>
#include <sstream>

#include "framework/core/error.hpp"
#include "framework/core/text.hpp"
#include "io/files.hpp"
#include "io/series/looks.hpp"

namespace weft {
namespace {

constexpr std::size_t most_bytes = 1'000'000'000;

/// The triangles of one look. A vertex of the format has one place in the texture.
struct Piece {
  Look look;
  std::vector<VertexId> sources = {};
  std::vector<std::uint32_t> indices = {};
  std::vector<float> uv = {};

  std::vector<Vec3> pick(const std::vector<Vec3>& values) const {
    std::vector<Vec3> picked(sources.size());
    std::ranges::transform(sources, picked.begin(), [&](VertexId v) { return values[v]; });
    return picked;
  }
};

/// A frame without looks is one piece, and keeps the order of its vertices.
std::vector<Piece> pieces_of(const SeriesFrame& frame) {
  const Mesh& mesh = frame.cloth;
  if (frame.looks.empty()) {
    Piece whole{{}, std::vector<VertexId>(mesh.points.size())};
    std::iota(whole.sources.begin(), whole.sources.end(), 0);
    for (const auto& corners : mesh.triangles)
      whole.indices.insert(whole.indices.end(), corners.begin(), corners.end());
    return {whole};
  }
  std::vector<Piece> pieces;
  for (const auto& [look, triangles] : cloth_patches(frame)) {
    Piece& piece = pieces.emplace_back(Piece{look});
    const bool has_pictures = !look.texture.empty() || !look.normals.empty();
    std::map<std::tuple<VertexId, double, double>, std::uint32_t> known;
    for (std::size_t k = 0; k < 3 * triangles.size(); ++k) {
      const VertexId v = mesh.triangles[triangles[k / 3]][k % 3];
      const Vec2 uv = has_pictures ? look.in_tiles(mesh.uv[triangles[k / 3]][k % 3]) : Vec2{};
      const auto [entry, is_new] = known.try_emplace({v, uv.x, uv.y}, piece.sources.size());
      piece.indices.push_back(entry->second);
      if (is_new) piece.sources.push_back(v);
      if (is_new && has_pictures)
        piece.uv.insert(piece.uv.end(), {static_cast<float>(uv.x), static_cast<float>(1 - uv.y)});
    }
  }
  return pieces;
}

class Document {
 public:
  explicit Document(std::filesystem::path path) : path_(std::move(path)) {
    model_.asset.version = "2.0";
    model_.asset.generator = "weft";
    model_.buffers.emplace_back();
    model_.scenes.emplace_back();
    model_.defaultScene = 0;
  }

  void require_room(std::size_t bytes) const {
    if (model_.buffers[0].data.size() + bytes > most_bytes)
      throw InputError(path_.string() +
                       ": this would be over the limit of 1 GB for glTF; use pc2, npz or ply");
  }

  /// Gives the number of an accessor, to items of up to three numbers.
  template <class Number>
  int add(const std::vector<Number>& values, std::size_t width) {
    tinygltf::Accessor& accessor = model_.accessors.emplace_back();
    accessor.bufferView =
        add_view({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Number)});
    accessor.componentType = std::is_same_v<Number, float> ? TINYGLTF_COMPONENT_TYPE_FLOAT
                                                           : TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
    accessor.type =
        std::array{TINYGLTF_TYPE_SCALAR, TINYGLTF_TYPE_VEC2, TINYGLTF_TYPE_VEC3}[width - 1];
    accessor.count = values.size() / width;
    accessor.minValues.assign(width, HUGE_VAL);
    accessor.maxValues.assign(width, -HUGE_VAL);
    for (std::size_t k = 0; k < values.size(); ++k) {
      accessor.minValues[k % width] = std::min<double>(accessor.minValues[k % width], values[k]);
      accessor.maxValues[k % width] = std::max<double>(accessor.maxValues[k % width], values[k]);
    }
    return static_cast<int>(model_.accessors.size()) - 1;
  }

  int add_points(const std::vector<Vec3>& points) {
    std::vector<float> values;
    for (const Vec3& p : points)
      values.insert(values.end(),
                    {static_cast<float>(p.x), static_cast<float>(p.z), static_cast<float>(-p.y)});
    return add(values, 3);
  }

  int add_node(const std::vector<Piece>& pieces, const Mesh& mesh, const std::string& name) {
    tinygltf::Mesh whole;
    for (const Piece& piece : pieces) {
      tinygltf::Primitive& primitive = whole.primitives.emplace_back();
      primitive.mode = TINYGLTF_MODE_TRIANGLES;
      primitive.material = add_material(piece.look);
      primitive.attributes["POSITION"] = add_points(piece.pick(mesh.points));
      if (!piece.uv.empty()) primitive.attributes["TEXCOORD_0"] = add(piece.uv, 2);
      primitive.indices = add(piece.indices, 1);
    }
    model_.meshes.push_back(std::move(whole));
    tinygltf::Node& node = model_.nodes.emplace_back();
    node.name = name;
    node.mesh = static_cast<int>(model_.meshes.size()) - 1;
    return model_.scenes[0].nodes.emplace_back(node.mesh);
  }

  void add_target(const std::vector<Piece>& pieces, const std::vector<Vec3>& shifts) {
    for (std::size_t k = 0; k < pieces.size(); ++k)
      model_.meshes[0].primitives[k].targets.push_back(
          {{"POSITION", add_points(pieces[k].pick(shifts))}});
  }

  void animate(int node, const std::string& property, int times, int values,
               const std::string& interpolation) {
    model_.animations.resize(1);
    tinygltf::Animation& animation = model_.animations[0];
    tinygltf::AnimationSampler& sampler = animation.samplers.emplace_back();
    sampler.input = times;
    sampler.output = values;
    sampler.interpolation = interpolation;
    tinygltf::AnimationChannel& channel = animation.channels.emplace_back();
    channel.sampler = static_cast<int>(animation.samplers.size()) - 1;
    channel.target_node = node;
    channel.target_path = property;
  }

  void write() {
    std::ostringstream bytes;
    tinygltf::TinyGLTF().WriteGltfSceneToStream(&model_, bytes, false,
                                                lower_case(path_.extension().string()) == ".glb");
    write_file(path_, bytes.view());
  }

 private:
  int add_view(std::string_view bytes) {
    require_room(bytes.size());
    std::vector<unsigned char>& data = model_.buffers[0].data;
    tinygltf::BufferView& view = model_.bufferViews.emplace_back();
    view.buffer = 0;
    view.byteOffset = data.size();
    view.byteLength = bytes.size();
    data.insert(data.end(), bytes.begin(), bytes.end());
    data.resize((data.size() + 3) / 4 * 4);
    return static_cast<int>(model_.bufferViews.size()) - 1;
  }

  /// -1 for no file.
  int add_texture(const std::string& file) {
    if (file.empty()) return -1;
    const auto [entry, is_new] = textures_.try_emplace(file, static_cast<int>(textures_.size()));
    if (is_new) {
      tinygltf::Image& image = model_.images.emplace_back();
      image.mimeType = file.ends_with(".png") ? "image/png" : "image/jpeg";
      image.bufferView = add_view(read_file(file, most_bytes));
      model_.textures.emplace_back().source = entry->second;
    }
    return entry->second;
  }

  int add_material(const Look& look) {
    const auto linear = [](double shown) {
      return shown < 0.04045 ? shown / 12.92 : std::pow((shown + 0.055) / 1.055, 2.4);
    };
    const Vec3 colour = look.colour.value_or(Vec3{1, 1, 1});
    tinygltf::Material material;
    material.doubleSided = true;
    material.alphaMode = look.opacity < 1 ? "BLEND" : "OPAQUE";
    material.normalTexture.index = add_texture(look.normals);
    material.pbrMetallicRoughness.baseColorTexture.index = add_texture(look.texture);
    material.pbrMetallicRoughness.baseColorFactor = {linear(colour.x), linear(colour.y),
                                                     linear(colour.z), look.opacity};
    material.pbrMetallicRoughness.metallicFactor = 0;
    material.pbrMetallicRoughness.roughnessFactor = look.roughness;
    const auto known = std::ranges::find(model_.materials, material);
    if (known != model_.materials.end()) return static_cast<int>(known - model_.materials.begin());
    model_.materials.push_back(std::move(material));
    return static_cast<int>(model_.materials.size()) - 1;
  }

  std::filesystem::path path_;
  std::map<std::string, int> textures_;
  tinygltf::Model model_;
};

void add_morphs(Document& document, const Series& series, int times) {
  const std::int64_t count = series.frame_count();
  const Mesh first = series.frame(0).cloth;
  document.require_room((count + 3 * first.points.size()) * count * sizeof(float));
  const std::vector<Piece> pieces = pieces_of(series.frame(0));
  document.add_node(pieces, first, "cloth");
  std::vector<float> weights(count * (count - 1));
  for (std::int64_t k = 1; k < count; ++k) {
    std::vector<Vec3> shifts = series.frame(k).cloth.points;
    for (std::size_t v = 0; v < shifts.size(); ++v) shifts[v] -= first.points[v];
    document.add_target(pieces, shifts);
    weights[k * (count - 1) + k - 1] = 1;
  }
  if (count > 1) document.animate(0, "weights", times, document.add(weights, 1), "LINEAR");
}

void add_flip_book(Document& document, const Series& series, int times) {
  for (std::int64_t k = 0; k < series.frame_count(); ++k) {
    std::vector<float> scales(3 * series.frame_count());
    std::fill_n(&scales[3 * k], 3, 1);
    const SeriesFrame frame = series.frame(k);
    const int node =
        document.add_node(pieces_of(frame), frame.cloth, fmt::format("frame_{:04}", k));
    document.animate(node, "scale", times, document.add(scales, 3), "STEP");
  }
}

}  // namespace

void write_gltf(const std::filesystem::path& path, const Series& series) {
  Document document(path);
  std::vector<float> times(series.frame_count());
  for (std::int64_t k = 0; k < std::ssize(times); ++k)
    times[k] = static_cast<float>(series.time(k) - std::min(0.0, series.time(0)));
  (first_change_of_mesh(series) ? add_flip_book : add_morphs)(document, series,
                                                              document.add(times, 1));
  document.write();
}

}  // namespace weft
