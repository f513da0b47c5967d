#include "session/step_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <sstream>

#include "framework/model/schedule.hpp"
#include "io/files.hpp"

namespace weft {
namespace {

std::vector<std::pair<std::string, std::string>> cells_of(const StepReport& report) {
  const auto number = [](double x) {
    return std::isfinite(x) ? fmt::format("{:.12g}", x + 0.0) : "";
  };
  std::vector<std::pair<std::string, std::string>> cells{
      {"time", number(report.time)},
      {"step", number(report.dt)},
      {"iterations", std::to_string(report.iterations)},
      {"solver_iterations", std::to_string(report.solver_iterations)},
      {"contacts", std::to_string(report.contacts)},
      {"smallest_gap", number(report.smallest_gap)}};
  for (const auto& [name, joules] : report.energies)
    cells.emplace_back(name + "_energy", number(joules));
  const auto add_vector = [&](const std::string& name, const Vec3& v) {
    for (int k = 0; k < 3; ++k) cells.emplace_back(name + "_" + "xyz"[k], number(v[k]));
  };
  add_vector("momentum", report.momentum);
  add_vector("angular_momentum", report.angular_momentum);
  add_vector("obstacle_force", report.obstacle_force);
  for (int k = 0; k < std::ssize(report.obstacle_wrenches); ++k) {
    add_vector(fmt::format("obstacle{}_force", k), report.obstacle_wrenches[k].force);
    add_vector(fmt::format("obstacle{}_torque", k), report.obstacle_wrenches[k].torque);
    if (report.centres.contains(k)) add_vector(fmt::format("obstacle{}", k), report.centres.at(k));
  }
  for (std::size_t k = 0; k < report.pin_forces.size(); ++k)
    add_vector(fmt::format("pin{}_force", k), report.pin_forces[k]);
  if (report.deviation) cells.emplace_back("deviation", number(*report.deviation));
  cells.emplace_back("residual", report.residual ? number(*report.residual) : "");
  cells.emplace_back("order", std::to_string(report.order));
  cells.emplace_back("cut_by_contact", std::to_string(report.cuts.by_contact));
  cells.emplace_back("cut_by_strain_limit", std::to_string(report.cuts.by_strain_limit));
  cells.emplace_back("cut_by_energy_rise", std::to_string(report.cuts.by_energy));
  cells.emplace_back("contact_sweeps", std::to_string(report.contact_sweeps));
  cells.emplace_back("contact_residual", number(report.contact_residual));
  cells.emplace_back("imbalance", fmt::format("{:.4g}", report.imbalance));
  cells.emplace_back("seconds", fmt::format("{:.4g}", report.seconds));
  return cells;
}

}  // namespace

void StepTable::go_back_to(double time, double step) {
  on_root(comm_, [&] {
    std::ifstream earlier(path_, std::ios::binary);
    std::string line;
    if (!std::getline(earlier, line) || earlier.eof()) return;
    names_.clear();
    std::istringstream header(line);
    for (std::string name; std::getline(header, name, ',');) names_.push_back(name);

    // Times have 12 digits, and a step is at least a 64th of the schedule's.
    const double last = time + step / 128;
    std::uintmax_t kept = line.size() + 1;
    for (; std::getline(earlier, line) && !earlier.eof(); kept += line.size() + 1) {
      double row_time = 0;
      std::from_chars(line.data(), line.data() + line.size(), row_time);
      if (row_time > last) break;
    }
    open();
    resize_file(path_, kept);
  });
}

void StepTable::open() {
  file_ = std::ofstream(path_, std::ios::app);
  if (!file_) cannot_write(path_);
}

void StepTable::on_resume(const Frame& state) {
  go_back_to(state.state.time, Schedule(state.model.scene.time).step());
}

void StepTable::on_step(const StepReport& report) {
  on_root(comm_, [&] {
    const auto cells = cells_of(report);
    if (names_.empty()) {
      for (const auto& [name, value] : cells) names_.push_back(name);
    }
    std::vector<std::string> values;
    for (const std::string& name : names_) {
      const auto cell = std::ranges::find(cells, name, [](const auto& each) { return each.first; });
      values.push_back(cell != cells.end() ? cell->second : "");
    }
    if (!file_.is_open()) {
      write_file(path_, fmt::format("{}\n", fmt::join(names_, ",")));
      open();
    }
    file_ << fmt::format("{}\n", fmt::join(values, ",")) << std::flush;
    if (!file_) cannot_write(path_);
  });
}

}  // namespace weft
