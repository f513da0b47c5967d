#include "framework/core/value.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace weft {
namespace {

Value of_kind(Value::Kind kind) {
  Value value;
  value.kind = kind;
  return value;
}

std::string in_quotes(const std::string& text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped +=
        c >= 0 && c < ' ' ? fmt::format("\\u{:04x}", static_cast<int>(c)) : std::string(1, c);
  }
  return '"' + escaped + '"';
}

}  // namespace

Value* Value::find(std::string_view name) {
  const auto found = std::ranges::find(items, name, &Value::key);
  return found == items.end() ? nullptr : &*found;
}

Value& Value::set(const std::string& name, Value item) {
  item.key = name;
  Value* existing = find(name);
  return existing != nullptr ? *existing = std::move(item) : items.emplace_back(std::move(item));
}

bool Value::remove(std::string_view name) {
  return items.remove_if([&](const Value& item) { return item.key == name; }) > 0;
}

Value to_value(bool flag) {
  Value value = of_kind(Value::Kind::flag);
  value.integer = flag ? 1 : 0;
  return value;
}

Value to_value(int integer) { return to_value(std::int64_t{integer}); }

Value to_value(std::int64_t integer) {
  Value value = of_kind(Value::Kind::integer);
  value.integer = integer;
  return value;
}

Value to_value(double number) {
  Value value = of_kind(Value::Kind::number);
  value.number = number;
  return value;
}

Value to_value(const std::string& text) {
  Value value = of_kind(Value::Kind::text);
  value.text = text;
  return value;
}

Value to_value(const char* text) { return to_value(std::string(text)); }

Value to_value(const Vec3& vector) {
  Value value = of_kind(Value::Kind::array);
  value.items = {to_value(vector.x), to_value(vector.y), to_value(vector.z)};
  return value;
}

Value to_value(const std::vector<std::string>& words) {
  Value value = of_kind(Value::Kind::array);
  for (const std::string& word : words) value.items.push_back(to_value(word));
  return value;
}

std::string to_text(const Value& value) {
  using enum Value::Kind;
  if (value.kind == flag) return value.integer != 0 ? "true" : "false";
  if (value.kind == integer) return std::to_string(value.integer);
  if (value.kind == number) return fmt::format("{}", value.number);
  if (value.kind == text) return in_quotes(value.text);
  std::string items;
  for (const Value& item : value.items) {
    if (!items.empty()) items += ", ";
    items += (value.kind == table ? item.key + " = " : "") + to_text(item);
  }
  return value.kind == table ? "{ " + items + " }" : "[" + items + "]";
}

}  // namespace weft
