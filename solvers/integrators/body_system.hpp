#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "framework/model/system_rows.hpp"

namespace weft {

/// Eliminates the free rigid bodies from a Newton system. With A for the free rows, C for the six
/// unknowns of each body and B for the contacts between them, what is left is A - B C^-1 B^T. C is
/// small, so every rank factorises it, and each body's forces balance however roughly the rest is
/// solved. Every function is collective, and gives the same bits on any ranks in a reproducible
/// run.
class BodySystem {
 public:
  explicit BodySystem(const Model& model);
  ~BodySystem();
  BodySystem(const BodySystem&) = delete;
  BodySystem& operator=(const BodySystem&) = delete;

  /// Changes the bodies' part of a move so that it ends in rigid poses.
  void end_rigidly(std::span<const Vec3> x, std::span<Vec3> move) const;
  /// Prepares for a system that has been indexed, and adds the bodies' share to the residual of the
  /// free rows. `guess` is the move so far, by column.
  void eliminate(const SystemRows& rows, std::span<const Vec3> guess, std::span<Vec3> residual);
  /// Adds -B C^-1 B^T x to `result`, both by owned vertex.
  void add_product(std::span<const Vec3> x, std::span<Vec3> result) const;
  /// Adds to `move` what the bodies do when the free rows move by `change`.
  void recover(std::span<const Vec3> change, std::span<Vec3> move) const;

 private:
  struct Factors;
  /// A shift and then a turn for each body, or a force and then a torque.
  using Twists = std::vector<double>;

  /// How a weighted sum of vertices depends on one body: a shift s and a turn t add
  /// `weight` s + t x `arm` to it.
  struct Grip {
    std::int32_t body = -1;
    double weight = 0;
    Vec3 arm = {};
  };
  /// A coupling with one body, or with two.
  struct Link {
    const Coupling* coupling;
    std::array<Grip, 2> grips = {};
  };

  void find_grips(const SystemRows& rows);
  /// Returns C^-1 (`given` - B^T x).
  Twists respond(Twists given, std::span<const Vec3> x) const;
  /// Adds `factor` B `twists` to `result`.
  void add_forces(const Twists& twists, double factor, std::span<Vec3> result) const;

  const Model& model_;
  std::unique_ptr<Factors> factors_;
  /// By column of the system, the grip of that vertex alone.
  std::vector<Grip> grips_;
  std::vector<std::uint8_t> is_free_row_;
  std::vector<Link> links_;
  /// The force and the torque on each body after the guess.
  Twists residual_;
};

}  // namespace weft
