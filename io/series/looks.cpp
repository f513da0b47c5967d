#include "io/series/looks.hpp"

#include <fmt/format.h>

#include <map>

#include "framework/core/error.hpp"
#include "framework/core/text.hpp"
#include "framework/geometry/transform.hpp"
#include "io/files.hpp"
#include "io/json.hpp"
#include "io/series/read_look.hpp"
#include "io/series/run_files.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

constexpr int looks_format = 1;
constexpr std::uintmax_t most_picture_bytes = 1 << 28;

std::size_t index_at(const std::vector<double>& values, std::size_t k) {
  return k < values.size() && values[k] >= 0 && values[k] < 1e9
             ? static_cast<std::size_t>(values[k])
             : 0;
}

/// `key_of` gives a triangle's look, and the colour that it has by default.
template <class KeyOf>
std::vector<Patch> patches_of(const SeriesFrame& frame, const Mesh& mesh, KeyOf key_of) {
  std::map<std::size_t, Patch> by_look;
  for (std::int32_t t = 0; t < std::ssize(mesh.triangles); ++t) {
    const auto [index, colour] = key_of(t);
    Patch& patch = by_look[index];
    if (patch.triangles.empty()) {
      patch.look = index < frame.looks.size() ? frame.looks[index] : Look{};
      if (mesh.uv.empty()) patch.look.texture = patch.look.normals = "";
      if (patch.look.skin && !patch.look.colour) patch.look.colour = usual_skin_colour;
      patch.look.colour =
          patch.look.colour.value_or(patch.look.texture.empty() ? colour : Vec3{1, 1, 1});
    }
    patch.triangles.push_back(t);
  }
  std::vector<Patch> patches;
  patches.reserve(by_look.size());
  for (auto& [index, patch] : by_look) patches.push_back(std::move(patch));
  return patches;
}

}  // namespace

std::map<std::string, std::string> look_files(std::vector<Look> looks) {
  std::map<std::string, std::string> files;
  Json list = Json::array();
  std::map<std::string, std::string> copies;
  for (Look& look : looks) {
    Json& entry =
        list.emplace_back(Json{{"roughness", look.roughness},
                               {"opacity", look.opacity},
                               {"size", look.size},
                               {"degrees", std::clamp(look.angle / radians(1), -360.0, 360.0)},
                               {"offset", {look.offset.x, look.offset.y}}});
    if (const std::optional<SkinLook>& skin = look.skin)
      entry["skin"] = {{"wrap", {skin->wrap.x, skin->wrap.y, skin->wrap.z}},
                       {"furrow_spacing", skin->furrow_spacing},
                       {"furrow_depth", skin->furrow_depth},
                       {"furrow_width", skin->furrow_width},
                       {"wrinkle_spacing", skin->wrinkle_spacing},
                       {"mottle", skin->mottle}};
    if (const std::optional<StrandLook>& strands = look.strands)
      entry["strands"] = {{"count", strands->count},
                          {"clump", strands->clump},
                          {"frizz", strands->frizz},
                          {"width", strands->width},
                          {"shine", strands->shine}};
    if (look.colour) entry["color"] = {look.colour->x, look.colour->y, look.colour->z};
    for (const auto& [key, file] :
         {std::pair{"texture", look.texture}, {"normals", look.normals}}) {
      if (file.empty()) continue;
      if (!copies.contains(file)) {
        const std::string bytes = read_file(file, most_picture_bytes);
        if (!bytes.starts_with("\x89PNG") && !bytes.starts_with("\xFF\xD8"))
          throw InputError(file + ": this is no PNG or JPEG picture; save it as one");
        files[copies[file] = texture_name(bytes)] = bytes;
      }
      entry[key] = copies[file];
    }
  }
  files["looks.json"] = to_text(Json{{"format", looks_format}, {"looks", list}});
  return files;
}

void write_look_files(const fs::path& folder, const std::map<std::string, std::string>& files) {
  for (const auto& [name, content] : files) {
    make_folder((folder / name).parent_path());
    write_file(folder / name, content);
    sync_to_disk(folder / name);
  }
}

std::vector<Look> read_looks(const fs::path& folder) {
  const fs::path path = folder / "looks.json";
  if (!exists(path)) return {};
  Value file = to_value(read_json(path), path.string());
  const Setting root(file);
  if (root.at("format").integer(at_least(1)) > looks_format)
    root.fail("this is from a newer weft; use that");
  std::vector<Look> looks;
  for (const Setting& table : root.at("looks").items()) looks.push_back(read_look(table, folder));
  return looks;
}

std::vector<Patch> cloth_patches(const SeriesFrame& frame) {
  return patches_of(frame, frame.cloth, [&](std::int32_t t) {
    const std::size_t object = index_at(frame.object, frame.cloth.triangles[t][0]);
    return std::pair{frame.look.empty() ? object : index_at(frame.look, t), usual_colour(object)};
  });
}

std::vector<Patch> obstacle_patches(const SeriesFrame& frame) {
  return patches_of(frame, frame.obstacles, [&](std::int32_t t) {
    return std::pair{
        frame.looks.empty() ? 0 : index_at(frame.obstacle_object, frame.obstacles.triangles[t][0]),
        usual_obstacle_colour};
  });
}

}  // namespace weft
