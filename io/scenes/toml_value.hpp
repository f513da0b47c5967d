#pragma once

#include <filesystem>
#include <string>

#include "framework/core/value.hpp"

namespace weft {

/// As UTF-8. Throws `InputError`.
std::string read_toml_text(const std::filesystem::path& file);

/// Keys come out in lower case. Throws `InputError`, naming `file` and the line.
Value parse_toml(const std::string& text, const std::string& file);

/// One value, in TOML or else a bare word. Throws `InputError`, naming `origin`.
Value parse_value(const std::string& text, const std::string& origin);

/// A number in the key indexes an array. Throws `InputError`, naming the value's origin.
void set_key(Value& root, const std::string& dotted_key, Value value);

/// The same from "dotted.key=value", where the value is TOML or else a bare word.
void apply_override(Value& root, const std::string& assignment);

}  // namespace weft
