#include "io/json.hpp"

#include <fmt/format.h>

#include "framework/core/error.hpp"
#include "framework/core/text.hpp"
#include "io/files.hpp"
#include "io/parse_json.hpp"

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
    value = to_value(json.get<std::int64_t>());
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

std::string reason_of(const Json::exception& error) {
  const std::string_view reason = error.what();
  return printable(reason.substr(reason.find(']') + 2));
}

std::int64_t whole_number(const Json& json) {
  const auto number = json.get<double>();
  if (std::abs(number) < 1e15 && number == std::floor(number))
    return static_cast<std::int64_t>(number);
  throw Json::type_error::create(302, json.dump() + " is no whole number of a usual size", nullptr);
}

Json read_json(const std::filesystem::path& path) {
  constexpr std::uintmax_t most_bytes = 64 << 20;
  const std::string text = decode_text(read_file(path, most_bytes));
  try {
    return parse_json<Json>(text);
  } catch (const InputError& error) {
    throw InputError(path.string() + ": " + error.what() + "; check that this is the right file");
  } catch (const Json::exception& error) {
    throw InputError(
        fmt::format("{}: {}; correct the JSON there", path.string(), reason_of(error)));
  }
}

std::string to_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace weft
