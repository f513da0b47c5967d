#include "studio/wire/shape.hpp"

#include "framework/geometry/transform.hpp"

namespace weft {

void ShownShape::append(const Mesh& mesh, std::span<const std::int32_t> owners) {
  const auto first = static_cast<VertexId>(object.size());
  for (const auto& corners : mesh.triangles) {
    for (const VertexId v : corners) triangles.push_back(static_cast<std::int32_t>(first + v));
    look.push_back(owners[corners[0]]);
  }
  object.insert(object.end(), owners.begin(), owners.end());
}

void ShownShape::add_look(const Look& given, const Vec3& usual) {
  const Vec3 colour = given.colour.value_or(given.skin              ? usual_skin_colour
                                            : given.texture.empty() ? usual
                                                                    : Vec3{1, 1, 1});
  looks.push_back({{"color", {colour.x, colour.y, colour.z}},
                   {"roughness", given.roughness},
                   {"opacity", given.opacity},
                   {"texture", given.texture},
                   {"size", given.size},
                   {"angle", given.angle},
                   {"offset", {given.offset.x, given.offset.y}}});
}

Message ShownShape::message(const std::string& key) const {
  Message result({{"kind", "shape"}, {"key", key}, {"objects", objects}, {"looks", looks}});
  result.add("triangles", triangles);
  result.add("segments", segments);
  result.add("object", object);
  result.add("look", look);
  result.add("uv", uv);
  return result;
}

Vec3 usual_colour_of(const std::string& kind, std::size_t object) {
  if (kind == "obstacle") return usual_obstacle_colour;
  return kind == "hair" ? usual_hair_colour : usual_colour(object);
}

void add_evidence(Message& message, const Mesh& evidence) {
  std::vector<Vec3> corners;
  for (const auto& triangle : evidence.triangles) {
    for (const VertexId v : triangle) corners.push_back(evidence.points[v]);
  }
  message.add("evidence", corners);
}

std::map<std::string, std::string> files_of(const Json& request) {
  return request.at("files").get<std::map<std::string, std::string>>();
}

}  // namespace weft
