#include <gmock/gmock.h>

#include <csignal>

#include "framework/contact/tightest_contact.hpp"
#include "framework/parallel/long_phase.hpp"
#include "io/scenes/read_scene.hpp"
#include "session/sewing.hpp"
#include "tests/support/scenes.hpp"

namespace weft {
namespace {

class StopSignal : public testing::Test {
 protected:
  void TearDown() override { note_stop_signal(0); }

  static void signal_last_rank() {
    if (Comm::world().rank() == Comm::world().size() - 1) note_stop_signal(SIGUSR1);
  }
  static auto stops_while(const std::string& activity) {
    return testing::ThrowsMessage<Stopped>(testing::StrEq("stopped by SIGUSR1 while " + activity));
  }
};

TEST_F(StopSignal, OneRanksLocalWorkIsAbandonedAndAllRanksThrow) {
  signal_last_rank();
  bool is_finished = false;
  const auto work = [&] {
    abandon_if_asked();
    is_finished = true;
  };
  EXPECT_THAT([&] { stoppably(Comm::world(), "counting", work); }, stops_while("counting"));
  EXPECT_EQ(is_finished, stop_signal() == nullptr);
}

TEST_F(StopSignal, EndsTheBuildingOfAModel) {
  signal_last_rank();
  EXPECT_THAT([] { simulate(Comm::world(), touching_scene); }, stops_while("building the model"));
}

TEST_F(StopSignal, EndsTheStartCheckButNotTheSearchesOfARunThatHasStopped) {
  const auto simulation = simulate(Comm::world(), touching_scene);
  signal_last_rank();
  EXPECT_THAT([&] { simulation->check_start(); }, stops_while("checking the start"));
  EXPECT_FALSE(simulation->run({}, [] { return stop_signal() != nullptr; }));
  NearPairs& pairs = simulation->pairs();
  EXPECT_NE(TightestContact(pairs.surface(), pairs.contacts(simulation->state().x)).description(),
            "");
}

TEST_F(StopSignal, EndsSewing) {
  Sewing sewing(Comm::world(),
                parse_scene(R"(time.duration = 0
      [[cloth]]
      edge_length = 0.1
      pattern.panel = { name = "cuff", wrap = 0.055, outline = [[-0.13, 0], [0.13, 0], [0.13, 0.05], [-0.13, 0.05]] }
      pattern.seam = { join = ["cuff.1", "cuff.3"] })",
                            "cuff.toml"),
                [](const std::string&) {});
  signal_last_rank();
  EXPECT_THAT([&] { sewing.seam(); }, stops_while("sewing"));
}

/// Stands for a CCD that would take very long: it raises a signal, and works until it is abandoned.
class SignalledCcd final : public Ccd {
 public:
  explicit SignalledCcd(const bool& is_endless) : is_endless_(is_endless) {}

  void safe_times(std::span<const CcdQuery> queries, std::span<double> times) const override {
    while (is_endless_) {
      note_stop_signal(SIGUSR1);
      abandon_if_asked();
    }
    additive_->safe_times(queries, times);
  }

 private:
  const bool& is_endless_;
  std::unique_ptr<Ccd> additive_ = make_plugin<Ccd>("additive");
};

TEST_F(StopSignal, AStepThatIsCutShortInItsCcdLeavesNoTrace) {
  bool is_endless = false;
  Scene scene = parse_scene(std::string("time.duration = 1\n") + touching_scene, "test.toml",
                            {"parallel.reproducible=true", "cloth.0.grid.vertices=[4, 4]",
                             "cloth.0.velocity=[0, 0, -0.2]"});
  scene.collision.ccd = [&] { return std::make_unique<SignalledCcd>(is_endless); };
  Simulation stopped(Comm::world(), scene), whole(Comm::world(), scene);
  is_endless = true;
  EXPECT_THAT([&] { stopped.step(); }, stops_while("simulating"));
  EXPECT_EQ(stopped.state().time, 0);
  is_endless = false;
  note_stop_signal(0);
  stopped.step();
  whole.step();
  EXPECT_EQ(positions(stopped), positions(whole));
}

}  // namespace
}  // namespace weft
