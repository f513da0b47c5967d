#include "solvers/integrators/body_system.hpp"

#include <Eigen/Cholesky>

#include <algorithm>

#include "framework/model/free_bodies.hpp"

namespace weft {
namespace {

/// Sums of a force and a torque on each body.
class WrenchSums {
 public:
  WrenchSums(const Model& model, std::size_t columns)
      : rows_(6 * model.free_bodies.size()), sums_(rows_ * columns, model.new_sum()) {}

  template <class Grip>
  void add(const Grip& grip, const Vec3& force, std::size_t column = 0) {
    if (grip.body < 0) return;
    const Vec3 torque = cross(grip.arm, force);
    Sum* const sums = &sums_[column * rows_ + 6 * static_cast<std::size_t>(grip.body)];
    for (int k = 0; k < 3; ++k) {
      sums[k] += grip.weight * force[k];
      sums[3 + k] += torque[k];
    }
  }

  /// Adds the stiffness of a spring on the sum of some grips to the matrix C.
  template <class Grip>
  void add_spring(std::span<const Grip> grips, const Mat3& stiffness) {
    for (const Grip& moved : grips) {
      for (int k = 0; k < 6 && moved.body >= 0; ++k) {
        const Vec3 axis = Mat3::identity()[k % 3],
                   force = stiffness * (k < 3 ? moved.weight * axis : cross(axis, moved.arm));
        for (const Grip& grip : grips) add(grip, force, 6 * moved.body + k);
      }
    }
  }

  std::vector<double> totals(const Comm& comm) const { return Sum::totals(comm, sums_); }

 private:
  std::size_t rows_;
  std::vector<Sum> sums_;
};

template <class Grip>
Vec3 shift_by(const Grip& grip, const std::vector<double>& twists) {
  if (grip.body < 0) return {};
  const double* const t = &twists[6 * static_cast<std::size_t>(grip.body)];
  return grip.weight * Vec3{t[0], t[1], t[2]} + cross({t[3], t[4], t[5]}, grip.arm);
}

}  // namespace

struct BodySystem::Factors {
  Eigen::LLT<Eigen::MatrixXd> cholesky;
  /// 1 for each motion that is left to a body, and 0 for the others.
  Eigen::VectorXd mask;
};

BodySystem::BodySystem(const Model& model) : model_(model), factors_(std::make_unique<Factors>()) {
  factors_->mask.resize(6 * std::ssize(model.free_bodies));
  for (Eigen::Index row = 0; const FreeBody& body : model.free_bodies) {
    const Freedom& freedom = model.scene.obstacles[model.objects[body.object].spec].freedom;
    for (int k = 0; k < 6; ++k)
      factors_->mask[row++] = (k < 3 ? freedom.shifts[k] : freedom.turns) ? 1 : 0;
  }
}

BodySystem::~BodySystem() = default;

void BodySystem::end_rigidly(std::span<const Vec3> x, std::span<Vec3> move) const {
  std::vector<Vec3> end(model_.first_obstacle_vertex());
  for (std::size_t v = 0; v < end.size(); ++v) end[v] = x[v] + move[v];
  make_rigid(model_, end);
  for (LocalIndex v = 0; v < std::ssize(end); ++v) {
    if (model_.object_of(v).is_free()) move[v] = end[v] - x[v];
  }
}

void BodySystem::find_grips(const SystemRows& rows) {
  grips_.assign(rows.column_count(), {});
  for (LocalIndex v = 0; v < model_.owned_count(); ++v) {
    if (!model_.object_of(v).is_free()) continue;
    const FreeBody& body = model_.body_of(model_.object_of(v));
    grips_[v] = {static_cast<std::int32_t>(&body - model_.free_bodies.data()), 1,
                 rows.positions()[v] - body.centre(rows.positions())};
  }
  rows.halo().update(grips_);
  is_free_row_.assign(rows.column_count(), 0);
  for (const LocalIndex row : rows.free_rows()) is_free_row_[row] = 1;
}

void BodySystem::eliminate(const SystemRows& rows, std::span<const Vec3> guess,
                           std::span<Vec3> residual) {
  const Linearization& system = rows.system();
  const Eigen::Index size = factors_->mask.size();
  find_grips(rows);
  WrenchSums matrix(model_, size), forces(model_, 1);
  for (LocalIndex v = 0; v < model_.owned_count(); ++v) {
    if (grips_[v].body < 0) continue;
    const Mat3& inertia = system.elastic[system.elastic.row_start(v)];
    forces.add(grips_[v], -(system.gradient[v] + inertia * guess[v]));
    if (model_.mass[v] > 0) matrix.add_spring<Grip>({&grips_[v], 1}, inertia);
  }

  links_.clear();
  for (auto lever = system.levers.begin(); const Coupling& coupling : system.couplings) {
    Link link{&coupling};
    const auto grip_on = [&](std::int32_t body) -> Grip& {
      Grip& grip = link.grips[link.grips[0].body < 0 || link.grips[0].body == body ? 0 : 1];
      grip.body = body;
      return grip;
    };
    // The owner of the first vertex of a body counts the coupling.
    LocalIndex first = no_index;
    Vec3 stretch;
    for (int k = 0; k < 4; ++k) {
      const LocalIndex v = coupling.vertices[k];
      stretch += coupling.weights[k] * guess[v];
      if (grips_[v].body < 0 || coupling.weights[k] == 0) continue;
      Grip& grip = grip_on(grips_[v].body);
      grip.weight += coupling.weights[k];
      grip.arm += coupling.weights[k] * grips_[v].arm;
      if (first == no_index) first = v;
    }
    if (first == no_index) continue;
    Vec3 rolled;
    for (; lever != system.levers.end() && &system.couplings[lever->coupling] == &coupling;
         ++lever) {
      const FreeBody& body = model_.free_bodies[lever->body];
      grip_on(lever->body).arm += lever->arm;
      rolled += body.frame(guess) * (inverse(body.frame(rows.positions())) * lever->arm);
      if (model_.mesh.owns(first)) forces.add(Grip{lever->body, 0, lever->arm}, -lever->gradient);
    }
    for (int k = 0; k < 4; ++k) {
      if (is_free_row_[coupling.vertices[k]] != 0)
        residual[coupling.vertices[k]] -= coupling.weights[k] * (coupling.stiffness * rolled);
    }
    links_.push_back(link);
    if (!model_.mesh.owns(first)) continue;
    matrix.add_spring<Grip>(link.grips, coupling.stiffness);
    for (const Grip& grip : link.grips)
      forces.add(grip, -(coupling.stiffness * (stretch + rolled)));
  }

  const std::vector<double> entries = matrix.totals(model_.comm);
  const Eigen::VectorXd& mask = factors_->mask;
  Eigen::MatrixXd c = mask.asDiagonal() *
                      Eigen::Map<const Eigen::MatrixXd>(entries.data(), size, size) *
                      mask.asDiagonal();
  c.diagonal().array() += 1 - mask.array();
  factors_->cholesky.compute(c);
  residual_ = forces.totals(model_.comm);
  add_forces(respond(residual_, std::vector<Vec3>(model_.owned_count())), -1, residual);
}

BodySystem::Twists BodySystem::respond(Twists given, std::span<const Vec3> x) const {
  WrenchSums forces(model_, 1);
  for (const auto& [coupling, grips] : links_) {
    for (int k = 0; k < 4; ++k) {
      const LocalIndex v = coupling->vertices[k];
      if (is_free_row_[v] == 0) continue;
      const Vec3 force = coupling->weights[k] * (coupling->stiffness * x[v]);
      for (const Grip& grip : grips) forces.add(grip, force);
    }
  }
  std::ranges::transform(given, forces.totals(model_.comm), given.begin(), std::minus());
  Eigen::Map<Eigen::VectorXd> twists(given.data(), std::ssize(given));
  twists = factors_->cholesky.solve(Eigen::VectorXd(twists.cwiseProduct(factors_->mask)));
  return given;
}

void BodySystem::add_forces(const Twists& twists, double factor, std::span<Vec3> result) const {
  for (const auto& [coupling, grips] : links_) {
    const Vec3 force =
        factor * (coupling->stiffness * (shift_by(grips[0], twists) + shift_by(grips[1], twists)));
    for (int k = 0; k < 4; ++k) {
      if (const LocalIndex v = coupling->vertices[k]; is_free_row_[v] != 0)
        result[v] += coupling->weights[k] * force;
    }
  }
}

void BodySystem::add_product(std::span<const Vec3> x, std::span<Vec3> result) const {
  add_forces(respond(Twists(residual_.size()), x), 1, result);
}

void BodySystem::recover(std::span<const Vec3> change, std::span<Vec3> move) const {
  const Twists twists = respond(residual_, change);
  for (LocalIndex v = 0; v < model_.owned_count(); ++v) move[v] += shift_by(grips_[v], twists);
}

}  // namespace weft
