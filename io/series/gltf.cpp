#include "io/series/gltf.hpp"

#include <fmt/core.h>
#include <tiny_gltf.h>

#include <algorithm>
#include <sstream>

#include "framework/core/error.hpp"
#include "framework/core/text.hpp"
#include "io/files.hpp"

namespace weft {
namespace {

constexpr std::size_t most_bytes = 1'000'000'000;

class Document {
 public:
  explicit Document(std::filesystem::path path) : path_(std::move(path)) {
    model_.asset.version = "2.0";
    model_.asset.generator = "weft";
    model_.buffers.emplace_back();
    model_.scenes.emplace_back();
    model_.defaultScene = 0;
    model_.materials.emplace_back().doubleSided = true;
    model_.materials[0].pbrMetallicRoughness.metallicFactor = 0;
  }

  void require_room(std::size_t bytes) const {
    if (model_.buffers[0].data.size() + bytes > most_bytes)
      throw InputError(path_.string() +
                       ": this would be over the limit of 1 GB for glTF; use pc2, npz or ply");
  }

  /// Gives the number of an accessor, to items of one number or of three.
  template <class Number>
  int add(const std::vector<Number>& values, std::size_t width) {
    std::vector<unsigned char>& data = model_.buffers[0].data;
    tinygltf::BufferView& view = model_.bufferViews.emplace_back();
    view.buffer = 0;
    view.byteOffset = data.size();
    view.byteLength = values.size() * sizeof(Number);
    require_room(view.byteLength);
    const auto* const bytes = reinterpret_cast<const unsigned char*>(values.data());
    data.insert(data.end(), bytes, bytes + view.byteLength);
    tinygltf::Accessor& accessor = model_.accessors.emplace_back();
    accessor.bufferView = static_cast<int>(model_.bufferViews.size()) - 1;
    accessor.componentType = std::is_same_v<Number, float> ? TINYGLTF_COMPONENT_TYPE_FLOAT
                                                           : TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
    accessor.type = width == 3 ? TINYGLTF_TYPE_VEC3 : TINYGLTF_TYPE_SCALAR;
    accessor.count = values.size() / width;
    accessor.minValues.assign(width, HUGE_VAL);
    accessor.maxValues.assign(width, -HUGE_VAL);
    for (std::size_t k = 0; k < values.size(); ++k) {
      accessor.minValues[k % width] = std::min<double>(accessor.minValues[k % width], values[k]);
      accessor.maxValues[k % width] = std::max<double>(accessor.maxValues[k % width], values[k]);
    }
    return accessor.bufferView;
  }

  int add_points(const std::vector<Vec3>& points) {
    std::vector<float> values;
    for (const Vec3& p : points)
      values.insert(values.end(),
                    {static_cast<float>(p.x), static_cast<float>(p.z), static_cast<float>(-p.y)});
    return add(values, 3);
  }

  int add_node(const Mesh& mesh, const std::string& name) {
    std::vector<std::uint32_t> indices;
    for (const auto& corners : mesh.triangles)
      indices.insert(indices.end(), corners.begin(), corners.end());
    tinygltf::Primitive& primitive = model_.meshes.emplace_back().primitives.emplace_back();
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.material = 0;
    primitive.attributes["POSITION"] = add_points(mesh.points);
    primitive.indices = add(indices, 1);
    tinygltf::Node& node = model_.nodes.emplace_back();
    node.name = name;
    node.mesh = static_cast<int>(model_.meshes.size()) - 1;
    return model_.scenes[0].nodes.emplace_back(node.mesh);
  }

  void add_target(const std::vector<Vec3>& shifts) {
    model_.meshes[0].primitives[0].targets.push_back({{"POSITION", add_points(shifts)}});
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
  std::filesystem::path path_;
  tinygltf::Model model_;
};

void add_morphs(Document& document, const Series& series, int times) {
  const std::int64_t count = series.frame_count();
  const Mesh first = series.frame(0).cloth;
  document.require_room((count + 3 * first.points.size()) * count * sizeof(float));
  document.add_node(first, "cloth");
  std::vector<float> weights(count * (count - 1));
  for (std::int64_t k = 1; k < count; ++k) {
    std::vector<Vec3> shifts = series.frame(k).cloth.points;
    for (std::size_t v = 0; v < shifts.size(); ++v) shifts[v] -= first.points[v];
    document.add_target(shifts);
    weights[k * (count - 1) + k - 1] = 1;
  }
  if (count > 1) document.animate(0, "weights", times, document.add(weights, 1), "LINEAR");
}

void add_flip_book(Document& document, const Series& series, int times) {
  for (std::int64_t k = 0; k < series.frame_count(); ++k) {
    std::vector<float> scales(3 * series.frame_count());
    std::fill_n(&scales[3 * k], 3, 1);
    const int node = document.add_node(series.frame(k).cloth, fmt::format("frame_{:04}", k));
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
