#include <gtest/gtest.h>

#include "tests/fuzz/mutate.hpp"
#include "tests/fuzz/parsers.hpp"

namespace weft::fuzz {
namespace {

TEST(Fuzz, EachParserAcceptsItsSamplesAndSurvivesMutationsOfThem) {
  constexpr int tries = 150;
  for (const auto& [name, parser] : parsers()) {
    const std::vector<std::string> samples = samples_for(name);
    ASSERT_FALSE(samples.empty()) << name;
    for (const std::string& sample : samples)
      EXPECT_TRUE(parser.accepts(sample)) << name << ":\n" << sample;
    std::mt19937 random(1);
    int accepted = 0;
    for (int k = 0; k < tries; ++k) {
      std::string input = mutate(samples[k % samples.size()], random);
      if (k % 3 == 0) input = mutate(input, random);
      EXPECT_NO_THROW(accepted += parser.accepts(input)) << name << ":\n" << input;
    }
    EXPECT_GT(accepted, 0) << name;
    EXPECT_LT(accepted, tries) << name;
  }
}

}  // namespace
}  // namespace weft::fuzz
