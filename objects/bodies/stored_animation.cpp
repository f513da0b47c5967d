#include "objects/bodies/stored_animation.hpp"

#include <type_traits>

namespace weft {
namespace {

/// Calls `visit` with the members of a type, in the order of the format.
template <class T, class Visit>
void visit_members(T& x, Visit visit) {
  using Type = std::remove_const_t<T>;
  if constexpr (std::is_same_v<Type, Vec3>) {
    visit(x.x, x.y, x.z);
  } else if constexpr (std::is_same_v<Type, std::array<VertexId, 3>>) {
    visit(x[0], x[1], x[2]);
  } else if constexpr (std::is_same_v<Type, Quaternion>) {
    visit(x.v, x.w);
  } else if constexpr (std::is_same_v<Type, Joint>) {
    visit(x.parent, x.rest.translation, x.rest.rotation, x.rest.scale, x.bind.linear[0],
          x.bind.linear[1], x.bind.linear[2], x.bind.shift, x.is_bone, x.tip, x.limb);
  } else if constexpr (std::is_same_v<Type, Channel>) {
    visit(x.target, x.index, x.interpolation, x.times, x.values);
  } else if constexpr (std::is_same_v<Type, Influence>) {
    visit(x.joint, x.weight);
  } else if constexpr (std::is_same_v<Type, Morph>) {
    visit(x.shifts, x.weight);
  } else if constexpr (std::is_same_v<Type, Sculpt>) {
    visit(x.stance.turns, x.stance.shift, x.points);
  } else if constexpr (std::is_same_v<Type, Corrective>) {
    visit(x.joint, x.shifts);
  } else if constexpr (std::is_same_v<Type, Vec2>) {
    visit(x.x, x.y);
  } else if constexpr (std::is_same_v<Type, Mooring>) {
    visit(x.joint, x.at);
  } else if constexpr (std::is_same_v<Type, Muscle>) {
    visit(x.path, x.radius, x.first_tendon, x.last_tendon, x.tendon_radius, x.ratio,
          x.tension.keys);
  } else if constexpr (std::is_same_v<Type, Padding>) {
    visit(x.joint, x.from, x.to, x.radius);
  } else if constexpr (std::is_same_v<Type, Anatomy>) {
    visit(x.muscles, x.paddings, x.fat);
  } else {
    auto& rig = x.rig;
    visit(rig.joints, rig.mesh.points, rig.mesh.triangles, rig.weights, rig.morphs, rig.sculpts,
          rig.clip, rig.period, rig.stride, rig.opening, x.times, x.frames);
  }
}

template <class T>
concept List = requires(T list) { list.resize(0); };

template <class T>
void write_numbers(const T& x, std::vector<double>& numbers) {
  if constexpr (std::is_scalar_v<T>) {
    numbers.push_back(static_cast<double>(x));
  } else if constexpr (List<T>) {
    write_numbers(x.size(), numbers);
    for (const auto& item : x) write_numbers(item, numbers);
  } else {
    visit_members(x, [&](const auto&... members) { (write_numbers(members, numbers), ...); });
  }
}

/// `next` runs past the end if numbers are missing.
template <class T>
void read_numbers(T& x, std::span<const double> numbers, std::size_t& next) {
  if constexpr (std::is_scalar_v<T>) {
    x = static_cast<T>(next < numbers.size() ? numbers[next] : 0);
    ++next;
  } else if constexpr (List<T>) {
    std::size_t count = 0;
    read_numbers(count, numbers, next);
    x.clear();
    for (; x.size() < count && next <= numbers.size();)
      read_numbers(x.emplace_back(), numbers, next);
  } else {
    visit_members(x, [&](auto&... members) { (read_numbers(members, numbers, next), ...); });
  }
}

}  // namespace

std::vector<double> flatten(const Animation& animation) {
  std::vector<double> numbers;
  write_numbers(animation, numbers);
  // Each of the later parts is left out if it is empty, and all after it are too.
  const Rig& rig = animation.rig;
  const bool has_shapes = !rig.correctives.empty() || !rig.start.points.empty();
  if (!anatomy_of(rig).is_empty() || has_shapes) write_numbers(anatomy_of(rig), numbers);
  if (has_shapes) {
    write_numbers(rig.correctives, numbers);
    write_numbers(rig.start, numbers);
  }
  return numbers;
}

std::optional<Animation> unflatten(std::span<const double> numbers) {
  Animation animation;
  std::size_t next = 0;
  read_numbers(animation, numbers, next);
  if (next < numbers.size()) read_numbers(edit_anatomy(animation.rig), numbers, next);
  if (next < numbers.size()) {
    read_numbers(animation.rig.correctives, numbers, next);
    read_numbers(animation.rig.start, numbers, next);
  }
  return next == numbers.size() ? std::optional(std::move(animation)) : std::nullopt;
}

}  // namespace weft
