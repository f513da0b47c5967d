#include "io/json.hpp"

namespace weft {

Json to_json(const Value& value) {
  using enum Value::Kind;
  if (value.kind == flag) return value.integer != 0;
  if (value.kind == integer) return value.integer;
  if (value.kind == number) return value.number;
  if (value.kind == text) return value.text;
  Json items = value.kind == array ? Json::array() : Json::object();
  for (const Value& item : value.items)
    (value.kind == array ? items.emplace_back() : items[item.key]) = to_json(item);
  return items;
}

Value to_value(const Json& json, const std::string& origin) {
  Value value;
  if (json.is_boolean()) {
    value = to_value(json.get<bool>());
  } else if (json.is_number_integer()) {
    value.kind = Value::Kind::integer;
    value.integer = json.get<std::int64_t>();
  } else if (json.is_number()) {
    value = to_value(json.get<double>());
  } else if (json.is_string()) {
    value = to_value(json.get<std::string>());
  } else if (json.is_array()) {
    value.kind = Value::Kind::array;
    for (const Json& item : json) value.items.push_back(to_value(item, origin));
  } else {
    for (const auto& [key, item] : json.items()) value.set(key, to_value(item, origin));
  }
  value.origin = origin;
  return value;
}

std::string to_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace weft
