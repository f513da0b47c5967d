#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The parts of a glTF 2.0 document that a rig needs. An index that is not given is -1.
namespace weft::gltf {

enum ComponentType : std::uint16_t { int8 = 5120, uint8, int16, uint16, uint32 = 5125, float32 };
enum Mode : std::uint8_t { triangles = 4, triangle_strip, triangle_fan };

struct Buffer {
  std::optional<std::string> uri;
};

struct BufferView {
  int buffer = -1, offset = 0, length = 0, stride = 0;
};

/// Where numbers lie.
struct Layout {
  int view = -1, offset = 0, component_type = 0;
};

struct Sparse {
  int count = 0;
  Layout indices, values;
};

struct Accessor {
  Layout layout;
  std::string type;
  int count = 0;
  bool is_normalised = false;
  std::optional<Sparse> sparse;
};

/// Accessors, by name.
using Attributes = std::map<std::string, int>;

struct Primitive {
  int mode = triangles, indices = -1;
  Attributes attributes;
  std::vector<Attributes> targets;
};

struct Mesh {
  std::vector<Primitive> primitives;
  std::vector<double> weights;
};

struct Node {
  std::string name;
  int mesh = -1, skin = -1;
  std::vector<int> children;
  std::vector<double> matrix, translation, rotation, scale, weights;
};

struct Skin {
  std::vector<int> joints;
  int inverse_bind_matrices = -1;
};

struct Channel {
  int sampler = -1, node = -1;
  std::string path;
};

struct Sampler {
  int input = -1, output = -1;
  std::string interpolation = "LINEAR";
};

struct Animation {
  std::string name;
  std::vector<Channel> channels;
  std::vector<Sampler> samplers;
};

struct Scene {
  std::vector<int> nodes;
};

struct Document {
  std::string version;
  std::vector<std::string> required_extensions;
  int scene = 0;
  std::vector<Scene> scenes;
  std::vector<Node> nodes;
  std::vector<Mesh> meshes;
  std::vector<Skin> skins;
  std::vector<Animation> animations;
  std::vector<Accessor> accessors;
  std::vector<BufferView> views;
  std::vector<Buffer> buffers;
};

/// From JSON. Throws `InputError`, with the problem alone.
Document parse_document(std::string_view text);

}  // namespace weft::gltf
