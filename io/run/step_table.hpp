#pragma once

#include <filesystem>
#include <fstream>

#include "framework/interfaces/observer.hpp"

namespace weft {

/// Writes steps.csv, a row for each accepted step.
class StepTable final : public Observer {
 public:
  StepTable(Comm comm, const std::filesystem::path& folder)
      : comm_(std::move(comm)), path_(folder / "steps.csv") {}
  void on_step(const StepReport& report) override;

  /// Drops the rows after the state's time, and any that a kill has cut short.
  void on_resume(const Frame& state) override;

 private:
  Comm comm_;
  std::filesystem::path path_;
  std::ofstream file_;
  /// Those of the first step, since a new fabric may bring other energies.
  std::vector<std::string> names_;
};

}  // namespace weft
