#pragma once

#include <nlohmann/json.hpp>

#include <filesystem>
#include <string>

#include "framework/core/value.hpp"

namespace weft {

using Json = nlohmann::ordered_json;

Json to_json(const Value& value);
/// `origin` is named in messages about any part of it.
Value to_value(const Json& json, const std::string& origin);

/// Parsers recurse, and so this throws `InputError` for text that is nested too deeply.
void require_shallow_json(std::string_view text, const std::string& file);

/// Throws `InputError`.
Json read_json(const std::filesystem::path& path);

/// Indented, and with any bytes that are not UTF-8 replaced.
std::string to_text(const Json& json);

}  // namespace weft
