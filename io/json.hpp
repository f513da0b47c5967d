#pragma once

#include <nlohmann/json.hpp>

#include <string>

#include "framework/core/value.hpp"

namespace weft {

using Json = nlohmann::ordered_json;

Json to_json(const Value& value);
/// `origin` is named in messages about any part of it.
Value to_value(const Json& json, const std::string& origin);

/// Indented, and with any bytes that are not UTF-8 replaced.
std::string to_text(const Json& json);

}  // namespace weft
