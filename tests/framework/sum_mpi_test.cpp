#include <gtest/gtest.h>

#include <cmath>

#include "framework/parallel/sum.hpp"
#include "tests/support/random.hpp"

namespace weft {
namespace {

/// Each rank takes its turn.
double exact_total(const Comm& comm, const std::vector<double>& terms) {
  Sum sum(true);
  for (std::size_t k = comm.rank(); k < terms.size(); k += comm.size()) sum += terms[k];
  return sum.total(comm);
}

TEST(ExactSum, KeepsWhatRoundingWouldLose) {
  Random random(1);
  for (const double small : {3.0, -0.1, 1e-300, -5e-324, 0.0}) {
    std::vector<double> terms{small};
    for (int k = 0; k < 300; ++k) terms.push_back(std::ldexp(random.number(), 7 * k - 1074));
    for (int k = 1; k <= 300; ++k) terms.push_back(-terms[k]);
    EXPECT_EQ(exact_total(Comm::world(), terms), small);
  }
}

TEST(ExactSum, HasTheSameBitsInAnyOrderOnAnyRanks) {
  Random random(2);
  std::vector<double> terms(5000);
  long double roughly = 0;
  for (double& term : terms) roughly += term = std::exp(20 * random.number()) * random.number();
  const double serial = exact_total(Comm::self(), terms);
  std::ranges::sort(terms);
  EXPECT_EQ(exact_total(Comm::world(), terms), serial);
  EXPECT_NEAR(serial / static_cast<double>(roughly), 1, 1e-14);
}

TEST(ExactSum, PassesOnWhatIsNotFinite) {
  EXPECT_EQ(exact_total(Comm::world(), {1, HUGE_VAL, 2, HUGE_VAL}), HUGE_VAL);
  EXPECT_EQ(exact_total(Comm::world(), {1, -HUGE_VAL}), -HUGE_VAL);
  EXPECT_TRUE(std::isnan(exact_total(Comm::world(), {HUGE_VAL, -HUGE_VAL})));
  EXPECT_TRUE(std::isnan(exact_total(Comm::world(), {1, std::nan("")})));
}

}  // namespace
}  // namespace weft
