#include "io/series/gltf.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "framework/core/error.hpp"
#include "framework/core/text.hpp"
#include "io/files.hpp"
#include "io/json.hpp"
#include "io/series/looks.hpp"

namespace weft {
namespace {

constexpr std::size_t most_bytes = 1'000'000'000;
// The format's codes for the types of numbers.
constexpr int uint32_code = 5125, float_code = 5126;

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

/// A frame without looks is one piece, and keeps the order of its vertices. Those that have a
/// second place in the texture are repeated after them.
Piece whole_piece(const Mesh& mesh) {
  Piece whole{{},
              std::vector<VertexId>(mesh.points.size()),
              {},
              std::vector<float>(mesh.uv.empty() ? 0 : 2 * mesh.points.size())};
  std::iota(whole.sources.begin(), whole.sources.end(), 0);
  std::map<std::tuple<VertexId, double, double>, std::size_t> known;
  std::vector<bool> is_met(mesh.points.size());
  for (std::size_t k = 0; k < 3 * mesh.triangles.size(); ++k) {
    const VertexId v = mesh.triangles[k / 3][k % 3];
    std::size_t number = v;
    if (!mesh.uv.empty()) {
      const Vec2 uv = mesh.uv[k / 3][k % 3];
      number = known.try_emplace({v, uv.x, uv.y}, is_met[v] ? whole.sources.size() : number)
                   .first->second;
      is_met[v] = true;
      if (number == whole.sources.size()) whole.sources.push_back(v);
      whole.uv.resize(2 * whole.sources.size());
      whole.uv[2 * number] = static_cast<float>(uv.x);
      whole.uv[2 * number + 1] = static_cast<float>(1 - uv.y);
    }
    whole.indices.push_back(static_cast<std::uint32_t>(number));
  }
  return whole;
}

std::vector<Piece> pieces_of(const SeriesFrame& frame) {
  const Mesh& mesh = frame.cloth;
  if (frame.looks.empty()) return {whole_piece(mesh)};
  std::vector<Piece> pieces;
  for (const auto& [look, triangles] : cloth_patches(frame)) {
    Piece& piece = pieces.emplace_back(Piece{look});
    const bool has_uv = !mesh.uv.empty();
    std::map<std::tuple<VertexId, double, double>, std::uint32_t> known;
    for (std::size_t k = 0; k < 3 * triangles.size(); ++k) {
      const VertexId v = mesh.triangles[triangles[k / 3]][k % 3];
      const Vec2 uv = has_uv ? look.in_tiles(mesh.uv[triangles[k / 3]][k % 3]) : Vec2{};
      const auto [entry, is_new] = known.try_emplace({v, uv.x, uv.y}, piece.sources.size());
      piece.indices.push_back(entry->second);
      if (is_new) piece.sources.push_back(v);
      if (is_new && has_uv)
        piece.uv.insert(piece.uv.end(), {static_cast<float>(uv.x), static_cast<float>(1 - uv.y)});
    }
  }
  return pieces;
}

class Document {
 public:
  explicit Document(std::filesystem::path path) : path_(std::move(path)) {}

  void require_room(std::size_t bytes) const {
    if (data_.size() + bytes > most_bytes)
      throw InputError(path_.string() +
                       ": this would be over the limit of 1 GB for glTF; use pc2, npz or ply");
  }

  /// Gives the number of an accessor, to items of up to three numbers.
  template <class Number>
  int add(const std::vector<Number>& values, std::size_t width) {
    if (values.empty())
      throw InputError(path_.string() + ": a frame has no triangles, which glTF needs; use npz");
    if (!std::ranges::all_of(values, [](Number x) { return std::isfinite(x); }))
      throw InputError(path_.string() +
                       ": a number is too large for the single precision of glTF; use npz or ply");
    std::vector<Number> least(width, std::numeric_limits<Number>::max()),
        most(width, std::numeric_limits<Number>::lowest());
    for (std::size_t k = 0; k < values.size(); ++k) {
      least[k % width] = std::min(least[k % width], values[k]);
      most[k % width] = std::max(most[k % width], values[k]);
    }
    const int view =
        add_view({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Number)});
    return append(json_["accessors"],
                  {{"bufferView", view},
                   {"componentType", std::is_same_v<Number, float> ? float_code : uint32_code},
                   {"type", std::array{"SCALAR", "VEC2", "VEC3"}[width - 1]},
                   {"count", values.size() / width},
                   {"min", least},
                   {"max", most}});
  }

  int add_points(const std::vector<Vec3>& points) {
    std::vector<float> values;
    for (const Vec3& p : points)
      values.insert(values.end(),
                    {static_cast<float>(p.x), static_cast<float>(p.z), static_cast<float>(-p.y)});
    return add(values, 3);
  }

  int add_node(const std::vector<Piece>& pieces, const Mesh& mesh, const std::string& name) {
    Json primitives;
    for (const Piece& piece : pieces) {
      Json attributes{{"POSITION", add_points(piece.pick(mesh.points))}};
      if (!piece.uv.empty()) attributes["TEXCOORD_0"] = add(piece.uv, 2);
      primitives.push_back({{"material", add_material(piece.look)},
                            {"attributes", attributes},
                            {"indices", add(piece.indices, 1)}});
    }
    const int number = append(json_["meshes"], {{"primitives", primitives}});
    json_["scenes"][0]["nodes"].push_back(number);
    return append(json_["nodes"], {{"name", name}, {"mesh", number}});
  }

  void add_target(const std::vector<Piece>& pieces, const std::vector<Vec3>& shifts) {
    for (std::size_t k = 0; k < pieces.size(); ++k) {
      const int accessor = add_points(pieces[k].pick(shifts));
      append(json_["meshes"][0]["primitives"][k]["targets"], {{"POSITION", accessor}});
    }
  }

  void animate(int node, const std::string& property, int times, int values,
               const std::string& interpolation) {
    Json& animation = json_["animations"][0];
    const int sampler =
        append(animation["samplers"],
               {{"input", times}, {"output", values}, {"interpolation", interpolation}});
    append(animation["channels"],
           {{"sampler", sampler}, {"target", {{"node", node}, {"path", property}}}});
  }

  void write() {
    json_["buffers"][0]["byteLength"] = data_.size();
    if (lower_case(path_.extension().string()) != ".glb") {
      json_["buffers"][0]["uri"] = data_uri("application/octet-stream", data_);
      return write_file(path_, json_.dump());
    }
    std::string text = json_.dump();
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const auto word = [](std::size_t number) {
      std::string bytes;
      for (int k = 0; k < 4; ++k) bytes += static_cast<char>(number >> 8 * k);
      return bytes;
    };
    write_file(path_, "glTF" + word(2) + word(28 + text.size() + data_.size()) + word(text.size()) +
                          "JSON" + text + word(data_.size()) + std::string("BIN\0", 4) + data_);
  }

 private:
  /// Gives its index.
  static int append(Json& list, Json item) {
    list.push_back(std::move(item));
    return static_cast<int>(list.size()) - 1;
  }

  int add_view(std::string_view bytes) {
    require_room(bytes.size());
    const std::size_t offset = data_.size();
    data_ += bytes;
    data_.resize((data_.size() + 3) / 4 * 4);
    return append(json_["bufferViews"],
                  {{"buffer", 0}, {"byteOffset", offset}, {"byteLength", bytes.size()}});
  }

  int add_texture(const std::string& file) {
    const auto [entry, is_new] = textures_.try_emplace(file, static_cast<int>(textures_.size()));
    if (is_new) {
      const int view = add_view(read_file(file, most_bytes));
      append(json_["images"],
             {{"mimeType", lower_case(file).ends_with(".png") ? "image/png" : "image/jpeg"},
              {"bufferView", view}});
      append(json_["textures"], {{"source", entry->second}});
    }
    return entry->second;
  }

  int add_material(const Look& look) {
    const auto linear = [](double shown) {
      return shown < 0.04045 ? shown / 12.92 : std::pow((shown + 0.055) / 1.055, 2.4);
    };
    const Vec3 colour = look.colour.value_or(Vec3{1, 1, 1});
    Json surface{
        {"baseColorFactor", {linear(colour.x), linear(colour.y), linear(colour.z), look.opacity}},
        {"metallicFactor", 0},
        {"roughnessFactor", look.roughness}};
    if (!look.texture.empty()) surface["baseColorTexture"]["index"] = add_texture(look.texture);
    Json material{{"doubleSided", true},
                  {"alphaMode", look.opacity < 1 ? "BLEND" : "OPAQUE"},
                  {"pbrMetallicRoughness", surface}};
    if (!look.normals.empty()) material["normalTexture"]["index"] = add_texture(look.normals);

    Json& materials = json_["materials"];
    const auto known = std::find(materials.begin(), materials.end(), material);
    return known != materials.end() ? static_cast<int>(known - materials.begin())
                                    : append(materials, material);
  }

  std::filesystem::path path_;
  std::map<std::string, int> textures_;
  Json json_{{"asset", {{"version", "2.0"}, {"generator", "weft"}}}, {"scene", 0}};
  std::string data_;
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

/// The times of the keys, which glTF wants in single precision, rising, and not negative. They
/// count from the first frame if they would otherwise be negative, or lose their spacing to
/// rounding.
std::vector<float> key_times(const std::filesystem::path& path, const Series& series) {
  const std::vector<double> exact = times_of(series);
  double shortest = HUGE_VAL;
  for (std::size_t k = 1; k < exact.size(); ++k)
    shortest = std::min(shortest, exact[k] - exact[k - 1]);
  const bool keeps_start =
      exact.front() >= 0 && exact.back() * std::numeric_limits<float>::epsilon() < 1e-3 * shortest;
  std::vector<float> times(exact.size());
  std::ranges::transform(exact, times.begin(), [&](double time) {
    return static_cast<float>(keeps_start ? time : time - exact.front());
  });
  if (const auto same = std::ranges::adjacent_find(times, std::greater_equal{});
      same != times.end())
    throw InputError(fmt::format(
        "{}: frames {} and {} have the same time in the single precision of glTF; use npz or vtp",
        path.string(), same - times.begin(), same - times.begin() + 1));
  return times;
}

}  // namespace

void write_gltf(const std::filesystem::path& path, const Series& series) {
  Document document(path);
  const std::vector<float> times = key_times(path, series);
  (first_change_of_mesh(series) ? add_flip_book : add_morphs)(document, series,
                                                              document.add(times, 1));
  document.write();
}

}  // namespace weft
