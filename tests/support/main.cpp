#include <gtest/gtest.h>

#include "framework/parallel/comm.hpp"

int main(int argc, char** argv) {
  const weft::MpiSession session;
  // Other ranks print their failures only.
  if (!weft::Comm::world().is_root()) GTEST_FLAG_SET(brief, true);
  testing::InitGoogleTest(&argc, argv);
  return weft::Comm::world().max(RUN_ALL_TESTS());
}
