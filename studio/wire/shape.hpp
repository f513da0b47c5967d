#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "framework/geometry/mesh.hpp"
#include "io/series/look.hpp"
#include "studio/wire/message.hpp"

namespace weft {

/// All that the page needs to draw frames, but for their points and their field. The vertices of
/// all objects are in one list, with the cloth's first.
struct ShownShape {
  /// Appends a mesh whose vertices belong to these objects.
  void append(const Mesh& mesh, std::span<const std::int32_t> owners);
  /// Adds a look, which gets `usual` for its colour if it has neither one nor a texture.
  void add_look(const Look& given, const Vec3& usual);
  /// Frames name their shape by `key`.
  Message message(const std::string& key) const;

  /// The `name` and the `kind` of each.
  Json objects = Json::array(), looks = Json::array();
  /// Three vertices to a triangle, and two to a segment. A lone point is a segment of no length.
  std::vector<std::int32_t> triangles, segments;
  /// The object of each vertex, and the look of each triangle. The first looks are the objects'.
  std::vector<std::int32_t> object, look;
  /// The texture coordinates at the corners of the cloth's triangles. They may be left out.
  std::vector<float> uv;
};

/// Returns the colour of an object that has none of its own.
Vec3 usual_colour_of(const std::string& kind, std::size_t object);

/// Adds the triangles that are at fault in a refused start, as the array `evidence`.
void add_evidence(Message& message, const Mesh& evidence);

/// Returns the texts that a request from the page has under `files`, by path.
std::map<std::string, std::string> files_of(const Json& request);

}  // namespace weft
