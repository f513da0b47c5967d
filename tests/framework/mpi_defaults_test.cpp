#include "framework/parallel/mpi_defaults.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <map>
#include <string>

namespace weft {
namespace {

constexpr const char *pml = "OMPI_MCA_pml", *btl = "OMPI_MCA_btl";

std::string value_of(const char* variable) {
  const char* const value = std::getenv(variable);
  return value != nullptr ? value : "";
}

/// Starts with the environment of a lone process, and puts the real one back at the end.
class MpiDefaultsTest : public testing::Test {
 protected:
  void SetUp() override {
    for (const char* const variable : {pml, btl, "PMIX_RANK", "PMI_RANK", "OMPI_COMM_WORLD_SIZE",
                                       "OMPI_COMM_WORLD_LOCAL_SIZE"}) {
      saved_[variable] = value_of(variable);
      unsetenv(variable);
    }
  }
  void TearDown() override {
    for (const auto& [variable, value] : saved_)
      value.empty() ? unsetenv(variable.c_str()) : setenv(variable.c_str(), value.c_str(), 1);
  }
  static void launch(const char* ranks, const char* ranks_here) {
    setenv("PMIX_RANK", "0", 1);
    setenv("OMPI_COMM_WORLD_SIZE", ranks, 1);
    setenv("OMPI_COMM_WORLD_LOCAL_SIZE", ranks_here, 1);
  }

 private:
  std::map<std::string, std::string> saved_;
};

TEST_F(MpiDefaultsTest, OneHostLooksForNoNetworkAndLeavesNoTrace) {
  launch("4", "4");
  {
    const MpiDefaults defaults;
    EXPECT_EQ(value_of(pml), "ob1");
    EXPECT_EQ(value_of(btl), "self,vader");
  }
  EXPECT_EQ(value_of(pml) + value_of(btl), "");
}

TEST_F(MpiDefaultsTest, AJobThatMaySpanHostsKeepsItsNetwork) {
  setenv("PMIX_RANK", "0", 1);
  {
    const MpiDefaults under_srun;
    EXPECT_EQ(value_of(pml) + value_of(btl), "");
  }
  launch("4", "2");
  const MpiDefaults under_mpirun;
  EXPECT_EQ(value_of(pml) + value_of(btl), "");
}

TEST_F(MpiDefaultsTest, TheUsersChoiceStays) {
  setenv(pml, "ucx", 1);
  {
    const MpiDefaults defaults;
    EXPECT_EQ(value_of(pml), "ucx");
  }
  EXPECT_EQ(value_of(pml), "ucx");
}

}  // namespace
}  // namespace weft
