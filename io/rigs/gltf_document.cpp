#include "io/rigs/gltf_document.hpp"

#include <climits>

#include "framework/core/error.hpp"
#include "framework/core/text.hpp"
#include "io/parse_json.hpp"

namespace weft::gltf {
namespace {

/// Fills the structs from JSON, whose keys are sorted here, and so quick to find.
class Reader {
 public:
  using Tree = nlohmann::json;

  /// Leaves the member as it is unless the key is there.
  template <class T>
  static void take(const Tree& object, const char* key, T& member) {
    if (!object.is_object())
      throw InputError(std::string("there is no object around '") + key + "'");
    if (const auto found = object.find(key); found != object.end() && !found->is_null())
      read(*found, member);
  }

  static void read(const Tree& json, Document& document) {
    take(json.at("asset"), "version", document.version);
    take(json, "extensionsRequired", document.required_extensions);
    take(json, "scene", document.scene);
    take(json, "scenes", document.scenes);
    take(json, "nodes", document.nodes);
    take(json, "meshes", document.meshes);
    take(json, "skins", document.skins);
    take(json, "animations", document.animations);
    take(json, "accessors", document.accessors);
    take(json, "bufferViews", document.views);
    take(json, "buffers", document.buffers);
  }

 private:
  static void read(const Tree& json, int& number) {
    const auto value = json.get<double>();
    if (!(value >= 0 && value <= INT_MAX) || value != std::floor(value))
      throw InputError(json.dump() + " is no count or index");
    number = static_cast<int>(value);
  }

  static void read(const Tree& json, double& number) { number = json.get<double>(); }
  static void read(const Tree& json, bool& flag) { flag = json.get<bool>(); }
  static void read(const Tree& json, std::string& text) { text = json.get<std::string>(); }

  template <class T>
  static void read(const Tree& json, std::optional<T>& item) {
    read(json, item.emplace());
  }

  template <class T>
  static void read(const Tree& json, std::vector<T>& items) {
    for (const Tree& item : json.get_ref<const Tree::array_t&>()) read(item, items.emplace_back());
  }

  static void read(const Tree& json, Attributes& attributes) {
    for (const auto& [name, accessor] : json.get_ref<const Tree::object_t&>())
      read(accessor, attributes[name]);
  }

  static void read(const Tree& json, Buffer& buffer) { take(json, "uri", buffer.uri); }
  static void read(const Tree& json, Scene& scene) { take(json, "nodes", scene.nodes); }

  static void read(const Tree& json, BufferView& view) {
    take(json, "buffer", view.buffer);
    take(json, "byteOffset", view.offset);
    take(json, "byteLength", view.length);
    take(json, "byteStride", view.stride);
  }

  static void read(const Tree& json, Layout& layout) {
    take(json, "bufferView", layout.view);
    take(json, "byteOffset", layout.offset);
    take(json, "componentType", layout.component_type);
  }

  static void read(const Tree& json, Sparse& sparse) {
    take(json, "count", sparse.count);
    take(json, "indices", sparse.indices);
    take(json, "values", sparse.values);
  }

  static void read(const Tree& json, Accessor& accessor) {
    read(json, accessor.layout);
    take(json, "type", accessor.type);
    take(json, "count", accessor.count);
    take(json, "normalized", accessor.is_normalised);
    take(json, "sparse", accessor.sparse);
  }

  static void read(const Tree& json, Primitive& primitive) {
    take(json, "mode", primitive.mode);
    take(json, "indices", primitive.indices);
    take(json, "attributes", primitive.attributes);
    take(json, "targets", primitive.targets);
  }

  static void read(const Tree& json, Mesh& mesh) {
    take(json, "primitives", mesh.primitives);
    take(json, "weights", mesh.weights);
  }

  static void read(const Tree& json, Node& node) {
    take(json, "name", node.name);
    take(json, "mesh", node.mesh);
    take(json, "skin", node.skin);
    take(json, "children", node.children);
    take(json, "matrix", node.matrix);
    take(json, "translation", node.translation);
    take(json, "rotation", node.rotation);
    take(json, "scale", node.scale);
    take(json, "weights", node.weights);
  }

  static void read(const Tree& json, Skin& skin) {
    take(json, "joints", skin.joints);
    take(json, "inverseBindMatrices", skin.inverse_bind_matrices);
  }

  static void read(const Tree& json, Channel& channel) {
    take(json, "sampler", channel.sampler);
    take(json.at("target"), "node", channel.node);
    take(json.at("target"), "path", channel.path);
  }

  static void read(const Tree& json, Sampler& sampler) {
    take(json, "input", sampler.input);
    take(json, "output", sampler.output);
    take(json, "interpolation", sampler.interpolation);
  }

  static void read(const Tree& json, Animation& animation) {
    take(json, "name", animation.name);
    take(json, "channels", animation.channels);
    take(json, "samplers", animation.samplers);
  }
};

}  // namespace

Document parse_document(std::string_view text) {
  try {
    Document document;
    Reader::read(parse_json<Reader::Tree>(text), document);
    return document;
  } catch (const Json::exception& error) {
    throw InputError(reason_of(error));
  }
}

}  // namespace weft::gltf
