#include <fmt/format.h>

#include <set>

#include "analysis/bench/ccd_queries.hpp"
#include "io/files.hpp"
#include "io/scenes/read_scene.hpp"
#include "session/session.hpp"
#include "tests/fuzz/parsers.hpp"
#include "tests/support/bytes.hpp"
#include "tests/support/scenes.hpp"

namespace weft::fuzz {
namespace {

namespace fs = std::filesystem;
using Inputs = std::vector<std::string>;

const std::string apart(separator);
const std::string triangle = binary_list<float>({0, 0, 0, 1, 0, 0, 0, 1, 0});

std::string text_of(const fs::path& path) { return read_file(path, 1 << 20); }

std::string binary_ply(std::endian order) {
  return fmt::format(
             "ply\nformat binary_{}_endian 1.0\nelement vertex 4\nproperty float x\nproperty float "
             "y\nproperty float z\nproperty float s\nproperty float t\nelement face 2\nproperty "
             "list uchar int vertex_indices\nend_header\n",
             order == std::endian::big ? "big" : "little") +
         binary_list<float>({0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1, 0, 1, 0, 0, 1}, order) +
         '\3' + binary_list<int>({0, 1, 2}, order) + '\3' + binary_list<int>({0, 2, 3}, order);
}

std::string npy(const std::string& type, const std::string& order, const std::string& shape,
                const std::string& data) {
  const std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}\n", type, order, shape);
  return std::string("\x93NUMPY\1\0", 8) + binary(static_cast<std::uint16_t>(header.size())) +
         header + data;
}

/// A model of one triangle and two joints, and a motion of one frame.
std::string smpl_sample() {
  const auto floats = [](const std::string& shape, const std::string& data) {
    return npy("<f4", "False", shape, data) + apart;
  };
  return floats("3, 3", triangle) + floats("1, 3", binary_list<float>({0, 1, 2})) +
         floats("3, 3, 1", triangle) + floats("2, 2", binary_list<float>({-1, 0, 0, 1})) +
         floats("2, 3", binary_list<float>({1, 0, 0, 0, 1, 0})) +
         floats("3, 2", binary_list<float>({1, 0, 0, 1, 1, 1})) +
         floats("3, 3, 9", std::string(324, '\0')) +
         floats("1, 6", binary_list<float>({0, 0, 1, 0, 1, 0})) +
         floats("1, 3", binary_list<float>({0, 0, 1})) +
         npy("<f4", "False", "", binary_list<float>({60}));
}

/// The buffer of the glTF sample, as a file beside it and as a chunk of a GLB.
Inputs rigs(const std::string& json) {
  const std::string buffer = triangle +
                             binary_list<std::uint8_t>({0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0}) +
                             binary_list<std::uint8_t>({255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0}) +
                             binary_list<std::uint16_t>({0, 1, 2, 0}) +
                             binary_list<float>({0, 1, 0, 0, 0, 1, 0, 0, 1, 0}) +
                             binary_list<float>({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1,
                                                 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1});
  std::string inner = json;
  inner.replace(inner.find("\"uri\""), 5, "\"was\"");
  const auto size = [](const std::string& part, int more = 0) {
    return binary(static_cast<int>(part.size()) + more);
  };
  return {json + apart + buffer, "glTF" + binary(2) + size(inner + buffer, 28) + size(inner) +
                                     "JSON" + inner + size(buffer) + std::string("BIN\0", 4) +
                                     buffer};
}

std::string recorded_run() {
  const fs::path scene = scratch_file("recorded.toml", ""), run = scene.parent_path() / "recorded";
  Session live(Comm::world(),
               parse_scene("time.duration = 1\n[[cloth]]\ngrid = { size = [1, 1], vertices "
                           "= [2, 2] }\nlook.color = '#3070c0'\n",
                           scene));
  live.record(std::make_unique<RunFolder>(Comm::world(), run, replace_if(true)));
  live.step();
  live.step();
  live.stop_recording();
  return text_of(run / "run.json") + apart + text_of(run / "steps.csv") + apart +
         text_of(run / "looks.json");
}

/// Those that are not text, or that weft writes itself.
Inputs made_samples(const std::string& name) {
  if (name == "ply") return {binary_ply(std::endian::little), binary_ply(std::endian::big)};
  if (name == "smpl") return {smpl_sample()};
  if (name == "garment")
    return {
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 0 0\nv 0 1 0\nv 1 1 1\nms 0 0\nms 1 0\nms 0 1\nms 3 0\nms "
        "2 1\nms 3.2 1.2\nf 1 2 3\ng flap\nf 4 6 5\n" +
        apart + "vertex,a,b,share\n3,1\n4,1,2,0.9\n" + apart +
        "strain (%);warp;weft;bias\n1;10;8;1\n2,5;40;30;3\n"};
  if (name == "stl")
    return {std::string(80, ' ') + binary(1) + std::string(12, '\0') + triangle + "  "};
  if (name == "pc2")
    return {std::string("POINTCACHE2\0", 12) + binary_list<int>({1, 3}) +
            binary_list<float>({0, 1}) + binary(2) + triangle + triangle};
  if (name == "npy")
    return {npy("<f4", "False", "2, 3, 3", triangle + triangle) + apart +
                npy("<i4", "False", "1, 3", binary_list<int>({0, 1, 2})) + apart +
                npy(">f8", "False", "2,", binary_list<double>({0, 1}, std::endian::big)) + apart +
                npy("<f4", "False", "1, 3, 3", triangle) + apart +
                npy("<f4", "False", "1, 3, 2", binary_list<float>({0, 0, 1, 0, 0, 1})) + apart +
                npy("<f4", "False", "3, 3", triangle) + apart +
                npy("<i4", "False", "1, 3", binary_list<int>({0, 1, 2})) + apart +
                npy("<i4", "False", "3,", binary_list<int>({1, 1, 1})),
            npy("<f4", "True", "3, 3", triangle)};
  if (name == "queries")
    return {query_rows({PairKind::point_triangle,
                        {{{0.1, 0.2, 1}, {}, {1, 0, 0}, {0, 1, 0}}},
                        {{{0.1, 0.2, -1}, {}, {1, 0, 0}, {0, 1, 0}}},
                        true})};
  return name == "record" ? Inputs{recorded_run()} : Inputs{};
}

}  // namespace

std::vector<std::string> samples_for(const std::string& name) {
  const fs::path source = WEFT_SOURCE_DIR;
  std::set<fs::path> files;
  for (const auto& entry : fs::directory_iterator(source / "tests/fuzz/samples")) {
    if (entry.path().stem().string().substr(0, entry.path().stem().string().find('-')) == name)
      files.insert(entry);
  }
  if (name == "gltf") return rigs(text_of(*files.begin()));
  if (name == "pattern") files.insert(source / "configs/clothes/shirt.toml");
  if (name == "scene") files.insert({source / "configs/arm.toml", source / "configs/canopy.toml"});
  Inputs inputs = made_samples(name);
  for (const fs::path& file : files) inputs.push_back(text_of(file));
  return inputs;
}

}  // namespace weft::fuzz
