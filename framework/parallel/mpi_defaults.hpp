#pragma once

#include <vector>

namespace weft {

/// Whether this process was started by no MPI launcher.
bool is_launched_alone();

/// While it lives, the environment has the settings of Open MPI that suit this launch. A variable
/// that the user has set keeps its value. The others are removed again, since a program that this
/// one starts may be launched in another way.
class MpiDefaults {
 public:
  MpiDefaults();
  ~MpiDefaults();
  MpiDefaults(const MpiDefaults&) = delete;
  MpiDefaults& operator=(const MpiDefaults&) = delete;

 private:
  void add(const char* variable, const char* value);

  std::vector<const char*> added_;
};

}  // namespace weft
