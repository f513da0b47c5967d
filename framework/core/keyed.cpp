#include "framework/core/keyed.hpp"

#include <algorithm>

namespace weft {

double Keyed::at(double time) const {
  const auto next = std::ranges::upper_bound(keys, time, {}, &Vec2::x);
  if (next == keys.begin()) return next->y;
  const Vec2& last = *(next - 1);
  return next == keys.end() ? last.y
                            : std::lerp(last.y, next->y, (time - last.x) / (next->x - last.x));
}

double Keyed::integral(double time) const {
  double sum = 0, from = 0;
  const auto go_to = [&](double to) {
    sum += (to - from) * (at(from) + at(to)) / 2;
    from = to;
  };
  for (const Vec2& key : keys) {
    if (key.x < time) go_to(key.x);
  }
  go_to(time);
  return sum;
}

Keyed read_keyed(const Setting& setting, const Range& range) {
  if (setting.value().kind != Value::Kind::array) return {{{0, setting.number(range)}}};
  std::vector<Vec2> keys;
  for (const Setting& item : setting.items()) {
    const std::vector<Setting> pair = item.items(2);
    keys.push_back(
        {pair[0].number(keys.empty() ? at_least(0) : above(keys.back().x)), pair[1].number(range)});
  }
  if (keys.empty()) setting.fail("there are no keys; give a number, or a list of [time, value]");
  return {keys};
}

}  // namespace weft
