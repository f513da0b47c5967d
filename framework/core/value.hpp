#pragma once

#include <any>
#include <cstdint>
#include <list>
#include <string>
#include <string_view>
#include <vector>

#include "framework/core/vec.hpp"

namespace weft {

/// What a user typed, as a tree that is independent of the file format.
struct Value {
  enum class Kind { flag, integer, number, text, array, table };

  Kind kind = Kind::table;
  double number = 0;
  /// Of an integer, or of a flag as 0 or 1.
  std::int64_t integer = 0;
  std::string text;
  /// Of an array or a table. A list, so that adding a key leaves references to the others good.
  std::list<Value> items;
  /// Within a table, in lower case.
  std::string key;
  /// Where it was typed, such as "scene.toml:12".
  std::string origin;
  /// What a program has given in place of the file that the text would name.
  std::any attachment;

  Value* find(std::string_view name);
  /// Adds or replaces a key of a table.
  Value& set(const std::string& name, Value item);
  /// Says whether the table had that key.
  bool remove(std::string_view name);
};

Value to_value(bool flag);
Value to_value(int integer);
Value to_value(std::int64_t integer);
Value to_value(double number);
Value to_value(const std::string& text);
Value to_value(const char* text);
Value to_value(const Vec3& vector);
Value to_value(const std::vector<std::string>& words);

/// On one line, as in a scene file.
std::string to_text(const Value& value);

}  // namespace weft
