#include <gtest/gtest.h>

#include <numeric>

#include "framework/model/colouring.hpp"
#include "tests/support/scenes.hpp"

namespace weft {
namespace {

TEST(Rebalancing, MovesEveryKindOfField) {
  const auto simulation = simulate(Comm::world(), touching_scene, {"cloth.0.bending=midedge"});
  const Model& model = simulation->model();
  const auto marks = [&] {
    std::map<std::string, std::vector<double>> by_name{{"run", {4, 5}}};
    for (const Vertex& vertex : model.mesh.vertices)
      by_name["vertex"].insert(by_name["vertex"].end(), {static_cast<double>(vertex.id % 100003),
                                                         vertex.is_extra() ? 1.0 : 2.0});
    for (const Triangle& triangle : model.mesh.triangles)
      by_name["triangle"].insert(by_name["triangle"].end(),
                                 {static_cast<double>(triangle.id), triangle.rest[0].x});
    return by_name;
  };
  using enum State::Domain;
  const std::map<std::string, State::Domain> domains{
      {"vertex", vertex}, {"triangle", triangle}, {"run", run}};
  State& state = simulation->state();
  for (const auto& [name, domain] : domains)
    std::ranges::copy(marks()[name], state.field(model, name, domain, 2).begin());
  // Stretched across the first cut, so that most vertices change their rank.
  for (Vec3& x : state.x) x.y *= 9;
  const std::vector<Vec3> before = positions(*simulation);
  const VertexId first_before = model.mesh.vertices.front().id;

  simulation->rebalance();
  EXPECT_EQ(model.comm.any(model.mesh.vertices.front().id != first_before), model.comm.size() > 1);
  EXPECT_EQ(positions(*simulation), before);
  EXPECT_EQ(state.fields.size(), 3U);
  for (const auto& [name, domain] : domains)
    EXPECT_EQ(state.fields[name].values, marks()[name]) << name;
}

TEST(Rebalancing, EvensOutContactThatIsAllInOneCorner) {
  // A small stack lies on the floor, beside a larger sheet that hangs in the air.
  const std::string scene = R"(collision.distance = 1e-3
    [[cloth]]
    grid = { size = [0.1, 0.1], vertices = [9, 9] }
    translate = [-0.5, 0, 0.0009]
    repeat = { count = 4, translate = [0.002, 0.001, 0.0009] }
    [[cloth]]
    grid = { size = [0.5, 0.2], vertices = [26, 15] }
    translate = [0, 0, 0.1]
    pin = [{ box = { min = [-1, -1, -1], max = [1, 1, 1] } }]
    [[obstacle]]
    plane = {})";
  const auto imbalance = [&](const std::string& setting) {
    return take_steps(*simulate(Comm::world(), scene, {setting}), 12).imbalance;
  };
  EXPECT_LT(imbalance("parallel.rebalance_every=3"), 1.2);
  if (Comm::world().size() == 1) return;
  const double uneven = imbalance("parallel.rebalance=false");
  EXPECT_GT(uneven, 1.5);
  // Steps this cheap pay for one new partition, and seldom for a second.
  EXPECT_LT(imbalance("parallel.rebalance=true"), uneven - 0.3);
}

TEST(Colouring, IsProperAndTheSameOnAnyRanks) {
  std::vector<std::vector<Vec3>> found;
  for (const Comm& comm : {Comm::self(), Comm::world()}) {
    const auto simulation = simulate(comm, touching_scene);
    const auto [colours, count, rows, row_counts] = colour_vertices(simulation->model());
    std::vector<std::int32_t> seen(count);
    for (std::size_t v = 0; v < rows.size(); ++v) EXPECT_EQ(rows[v], seen[colours[v]]++);
    EXPECT_EQ(seen, row_counts);
    EXPECT_LE(count, 9);
    for (const Triangle& triangle : simulation->model().mesh.triangles) {
      for (int k = 0; k < 3; ++k)
        EXPECT_NE(colours[triangle.vertices[k]], colours[triangle.vertices[(k + 1) % 3]]);
    }
    VertexField as_vectors(colours.size());
    for (std::size_t v = 0; v < colours.size(); ++v) as_vectors[v].x = colours[v];
    found.push_back(by_id(simulation->model(), as_vectors));
  }
  EXPECT_EQ(found[0], found[1]);
}

}  // namespace
}  // namespace weft
