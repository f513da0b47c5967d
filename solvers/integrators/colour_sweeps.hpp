#pragma once

#include "framework/interfaces/coloured_form.hpp"
#include "framework/model/system_rows.hpp"
#include "solvers/integrators/incremental_potential.hpp"

namespace weft {

/// Lowers a potential by a Newton move of each vertex alone, colour by colour, with contact as it
/// was last linearised. No matrix is assembled. Every function is collective.
class ColourSweeps {
 public:
  /// The model must have a colouring.
  explicit ColourSweeps(const IncrementalPotential& potential);

  /// Linearises contact at `x`, and starts a new move from there. The membrane's stiffness will
  /// count with the factor `stiffness_share`, so one below 1 over-relaxes.
  void begin(std::span<const Vec3> x, double stiffness_share);
  /// Improves the move, and returns the furthest that it has changed at any vertex.
  double sweep();
  std::span<const Vec3> move() const { return std::span(move_).first(x_.size()); }

 private:
  /// A free vertex, with what stays the same from sweep to sweep.
  struct Unknown {
    /// The vertex, and its place among all of its colour.
    LocalIndex vertex = 0, row = 0;
    /// The stiffness of its inertia.
    double inertia = 0;
    /// That of inertia and contact, before the move.
    Vec3 gradient = {};
    /// That of inertia, contact and bending.
    Mat3 block = {};
  };

  void linearize_bending(Wanted wanted);
  void add_contact_blocks(const Linearization& system, BlockMatrix& blocks);
  void linearize_colour(int colour);

  const IncrementalPotential& potential_;
  const Model& model_;
  /// The energies, by how they are evaluated.
  std::vector<ColouredForm*> coloured_;
  std::vector<Energy*> bending_, others_;
  /// For each colour, its free vertices that this rank owns.
  std::vector<std::vector<Unknown>> unknowns_;
  SystemRows rows_;
  /// The derivatives of each kind of energy. The last has the rows of the present colour, and gets
  /// those of `others_` added.
  Linearization of_bending_, of_others_, of_colour_;
  std::span<const Vec3> x_;
  VertexField move_, moved_;
  double stiffness_share_ = 1;
  bool has_swept_ = false;
};

}  // namespace weft
