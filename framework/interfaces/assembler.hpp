#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <span>
#include <string>
#include <vector>

#include "framework/algebra/incidence.hpp"
#include "framework/algebra/stencil.hpp"
#include "framework/interfaces/energy.hpp"
#include "framework/model/model.hpp"

namespace weft {

/// What a kernel returns for one element of `Size` vertices. `hessian(i, j)` gives the block of the
/// second derivatives by its vertices i and j, and is called only for the blocks that are wanted.
template <std::size_t Size, class Hessian>
struct ElementDerivatives {
  std::array<Vec3, Size> gradient;
  Hessian hessian;
};

template <std::size_t Size, class Hessian>
ElementDerivatives(std::array<Vec3, Size>, Hessian) -> ElementDerivatives<Size, Hessian>;

/// Makes an `Energy` of a list of elements. It skips those outside the active set, counts each on
/// one rank, and serves requests for the value, the gradient, the diagonal blocks or the Hessian.
///
/// A `Kernel` is one element. It knows nothing of ranks or matrices, and has these members:
///
///     std::array<LocalIndex, N> vertices;  // any but the first may be no_index
///     double value(std::span<const Vec3> x) const;
///     ElementDerivatives<N, ...> derivatives(std::span<const Vec3> x, const Linearization&) const;
///
/// The last argument is for reading `negative_curvature` and `came_from`. The derived class calls
/// `add` for each element in order of permanent id. It must do so in its constructor, unless an
/// element has only one vertex.
template <class Kernel>
class Assembler : public Energy {
  static constexpr int arity = std::tuple_size_v<decltype(Kernel::vertices)>;

 public:
  std::string name() const final { return name_; }

  void declare(HessianPattern& pattern) final {
    for (const Kernel& element : elements_) pattern.blocks.add(element.vertices);
  }

  void locate(const Linearization& storage) final {
    if (arity == 1) return;
    stencils_.resize(elements_.size());
    for (std::size_t e = 0; e < elements_.size(); ++e) {
      stencils_[e].vertices = elements_[e].vertices;
      stencils_[e].locate(storage.elastic);
    }
  }

  void narrow(const ActiveSet& active) final {
    active_ = active;
    if (arity == 1 || active.is_whole) return;
    incidence_.select(
        active, elements_.size(), [&](std::size_t e) { return elements_[e].vertices; }, listed_);
  }

  void add_value(std::span<const Vec3> x, Sum& sum) final {
    prepare(x);
    for_each_active([&](std::size_t e) {
      if (model_.mesh.owns(elements_[e].vertices[0])) sum += elements_[e].value(x);
    });
  }

  void linearize(std::span<const Vec3> x, Linearization& sum) override {
    assert(arity == 1 || sum.wanted == Wanted::gradient || stencils_.size() == elements_.size());
    prepare(x);
    for_each_active([&](std::size_t e) {
      const Kernel& element = elements_[e];
      const auto derivatives = element.derivatives(x, sum);
      for (int k = 0; k < arity; ++k)
        sum.add_gradient(element.vertices[k], derivatives.gradient[k]);
      if (sum.wanted == Wanted::gradient) return;
      if constexpr (arity > 1) {
        stencils_[e].add_to(sum, derivatives.hessian);
      } else {
        sum.elastic.diagonal(element.vertices[0]) += derivatives.hessian(0, 0);
      }
    });
  }

 protected:
  /// The name is that of `Energy::name`.
  Assembler(const Model& model, std::string name) : model_(model), name_(std::move(name)) {}

  /// Keeps an element if this rank owns one of its vertices, and says whether it does.
  bool add(const Kernel& element) {
    if (!model_.mesh.touches(element.vertices)) return false;
    elements_.push_back(element);
    return true;
  }

  /// Called before each evaluation, to compute what several elements share.
  virtual void prepare(std::span<const Vec3> /*x*/) {}

  bool is_active(const Kernel& element) const {
    return active_.is_whole || std::ranges::any_of(element.vertices, [&](LocalIndex v) {
             return v != no_index && active_.has(v);
           });
  }

  const Model& model_;
  std::vector<Kernel> elements_;

 private:
  template <class Visit>
  void for_each_active(Visit&& visit) const {
    if (arity > 1 && !active_.is_whole) {
      for (const std::int32_t e : listed_) visit(e);
      return;
    }
    for (std::size_t e = 0; e < elements_.size(); ++e) {
      if (is_active(elements_[e])) visit(e);
    }
  }

  std::string name_;
  std::vector<Stencil<arity>> stencils_;
  ActiveSet active_;
  Incidence incidence_;
  /// The elements in an active set that is not whole, unless each has only one vertex.
  std::vector<std::int32_t> listed_;
};

}  // namespace weft
