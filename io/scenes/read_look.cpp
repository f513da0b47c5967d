#include "io/scenes/read_look.hpp"

#include <charconv>

#include "framework/core/text.hpp"
#include "framework/geometry/transform.hpp"

namespace weft {
namespace {

Vec3 read_colour(const Setting& setting) {
  if (setting.value().kind != Value::Kind::text) {
    const std::vector<Setting> parts = setting.items(3);
    return {parts[0].number(between(0, 1)), parts[1].number(between(0, 1)),
            parts[2].number(between(0, 1))};
  }
  const std::string text = setting.text();
  unsigned bits = 0;
  if (text.size() != 7 || text[0] != '#' ||
      std::from_chars(&text[1], text.data() + 7, bits, 16).ptr != text.data() + 7)
    setting.fail("give a color such as \"#3070c0\", or red, green and blue from 0 to 1");
  return Vec3{static_cast<double>(bits >> 16), static_cast<double>(bits >> 8 & 255),
              static_cast<double>(bits & 255)} /
         255;
}

std::string read_picture(const Setting& table, const std::string& key,
                         const std::filesystem::path& folder) {
  const std::optional<Setting> given = table.find(key);
  if (!given) return "";
  const std::filesystem::path name = given->text(), path = absolute(folder / name);
  const std::string extension = lower_case(path.extension().string());
  if (extension != ".png" && extension != ".jpg" && extension != ".jpeg")
    given->fail("give a .png or .jpg file");
  // A checkpoint has the absolute path, and must open where the picture is gone.
  if (std::error_code error; name.is_relative() && !is_regular_file(path, error))
    given->fail((folder / name).string() + ": there is no such file; check the path");
  return given->value().text = path.string();
}

}  // namespace

Look read_look(const Setting& table, const std::filesystem::path& folder) {
  table.allow({"color", "roughness", "opacity", "texture", "normals", "size", "degrees", "offset"});
  Look look;
  if (const std::optional<Setting> colour = table.find("color")) look.colour = read_colour(*colour);
  look.roughness = table.get("roughness", look.roughness).number(between(0, 1));
  look.opacity = table.get("opacity", look.opacity).number(between(0, 1));
  look.texture = read_picture(table, "texture", folder);
  look.normals = read_picture(table, "normals", folder);
  look.size = table.get("size", look.size).number(between(1e-9, 1e9));
  look.angle = radians(table.get("degrees", 0.0).number(between(-360, 360)));
  if (const std::optional<Setting> offset = table.find("offset"))
    look.offset = {offset->items(2)[0].number(), offset->items(2)[1].number()};
  return look;
}

std::optional<Look> find_look(const Setting& table, const std::filesystem::path& folder) {
  const std::optional<Setting> given = table.find("look");
  return given ? std::optional(read_look(*given, folder)) : std::nullopt;
}

}  // namespace weft
