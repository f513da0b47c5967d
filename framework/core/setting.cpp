#include "framework/core/setting.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/core/error.hpp"
#include "framework/core/text.hpp"

namespace weft {
namespace {

// Lengths beyond this, in metres, leave no digits for a contact gap.
constexpr double largest_coordinate = 1e7;

std::string within(const std::string& what, const Range& range) {
  return range.text().empty() ? what : what + " " + range.text();
}

}  // namespace

std::string Range::text() const {
  if (!std::isfinite(low)) return "";
  if (!std::isfinite(high))
    return fmt::format(fmt::runtime(excludes_low ? "above {}" : "of {} or more"), low);
  return fmt::format(fmt::runtime(excludes_low ? "above {}, up to {}" : "from {} to {}"), low,
                     high);
}

bool Setting::flag() const {
  if (value_->kind != Value::Kind::flag) expected("true or false");
  return value_->integer != 0;
}

double Setting::number(const Range& range) const {
  const bool whole = value_->kind == Value::Kind::integer;
  const double x = whole ? static_cast<double>(value_->integer) : value_->number;
  if ((!whole && value_->kind != Value::Kind::number) || !range.holds(x)) {
    expected(within(std::isfinite(x) ? "a number" : "a finite number", range));
  }
  return x;
}

std::int64_t Setting::integer(const Range& range) const {
  const bool whole = value_->kind == Value::Kind::integer;
  const double x = whole ? static_cast<double>(value_->integer) : value_->number;
  const bool as_good =
      value_->kind == Value::Kind::number && x == std::floor(x) && std::abs(x) < 1e15;
  if (!(whole || as_good) || !range.holds(x)) expected(within("a whole number", range));
  return whole ? value_->integer : static_cast<std::int64_t>(x);
}

std::string Setting::text() const {
  if (value_->kind != Value::Kind::text) expected("text in quotes");
  return value_->text;
}

std::string Setting::word(const Words& choices) const {
  if (value_->kind != Value::Kind::text) expected(alternatives(choices) + ", in quotes");
  const std::string lower = lower_case(value_->text);
  if (std::ranges::find(choices, lower) == choices.end()) {
    fail(fmt::format("there is no '{}'; {}", printable(value_->text), suggestion(lower, choices)));
  }
  return value_->text = lower;
}

Vec3 Setting::vector() const {
  const std::vector<Setting> xyz = items(3);
  const Range range = between(-largest_coordinate, largest_coordinate);
  return {xyz[0].number(range), xyz[1].number(range), xyz[2].number(range)};
}

Vec3 Setting::direction() const {
  const Vec3 along = vector();
  if (squared_norm(along) == 0) expected("a direction other than zero");
  return normalized(along);
}

std::vector<Setting> Setting::items(std::optional<std::size_t> count) const {
  if (value_->kind != Value::Kind::array || (count && value_->items.size() != *count)) {
    expected(count ? fmt::format("{} values in square brackets", *count)
                   : "a list in square brackets");
  }
  std::vector<Setting> all;
  for (Value& item : value_->items) all.push_back(child(item, std::to_string(all.size())));
  return all;
}

void Setting::allow(const Words& keys) const {
  if (value_->kind != Value::Kind::table) expected("a table of " + alternatives(keys));
  for (Value& item : value_->items) {
    if (std::ranges::find(keys, item.key) != keys.end()) continue;
    child(item, printable(item.key)).fail("unknown key; " + suggestion(item.key, keys));
  }
}

std::optional<Setting> Setting::find(const std::string& key) const {
  if (value_->kind != Value::Kind::table) expected("a table");
  Value* item = value_->find(key);
  if (item == nullptr) return std::nullopt;
  return child(*item, key);
}

Setting Setting::at(const std::string& key) const {
  const std::optional<Setting> item = find(key);
  if (!item) fail(fmt::format("'{}' is missing; add it", key));
  return *item;
}

std::vector<Setting> Setting::tables(const std::string& key) const {
  const std::optional<Setting> item = find(key);
  if (!item) return {};
  return item->value().kind == Value::Kind::table ? std::vector{*item} : item->items();
}

std::string Setting::one_of(const Words& keys) const {
  Words given;
  std::ranges::copy_if(keys, std::back_inserter(given),
                       [&](auto& key) { return find(key).has_value(); });
  if (given.empty()) fail("add one of " + alternatives(keys));
  if (given.size() > 1) at(given[1]).fail("keep only one of " + alternatives(given));
  return given.front();
}

std::string Setting::place() const {
  return path_.empty() ? value_->origin : value_->origin + ": " + path_;
}

void Setting::fail(const std::string& problem) const { throw InputError(place() + ": " + problem); }

Setting Setting::get_or_add(const std::string& key, Value fallback) const {
  if (const std::optional<Setting> item = find(key)) return *item;
  fallback.origin = value_->origin;
  return child(value_->set(key, std::move(fallback)), key);
}

Setting Setting::child(Value& value, const std::string& name) const {
  return Setting(value, path_.empty() ? name : path_ + "." + name);
}

void Setting::expected(const std::string& what) const {
  fail(fmt::format("found {}; give {}", printable(to_text(*value_)), what));
}

}  // namespace weft
