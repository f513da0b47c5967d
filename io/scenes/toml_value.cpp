#include "io/scenes/toml_value.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <charconv>
#include <map>

#include "framework/core/error.hpp"
#include "framework/core/text.hpp"
#include "io/files.hpp"
#include "io/scenes/read_fabric.hpp"

namespace weft {
namespace {

constexpr std::uintmax_t most_bytes = 16 << 20;
constexpr int deepest = 32;
constexpr std::size_t most_keys = 1000;  // in one table

/// The parser limits the nesting of brackets, but not that of dotted keys, which can exhaust its
/// stack.
void check_key_depth(std::string_view text, const std::string& file) {
  int dots = 0, line = 1;
  char inside = 0;  // a quote, or '#' in a comment
  for (const char c : text) {
    if (c == '\n') {
      ++line;
      dots = 0;
      inside = 0;
    } else if (inside != 0) {
      if (c == inside && c != '#') inside = 0;
    } else if (c == '"' || c == '\'' || c == '#') {
      inside = c;
    } else if (c == ',' || c == '=') {
      dots = 0;
    } else if (c == '.' && ++dots > deepest) {
      throw InputError(
          fmt::format("{}:{}: a key is nested over {} deep; shorten it", file, line, deepest));
    }
  }
}

/// `origin` is the file, or the whole place if lines mean nothing there.
Value convert(const toml::node& node, const std::string& origin, bool with_line, int depth) {
  const std::string place =
      with_line && depth > 0 ? fmt::format("{}:{}", origin, node.source().begin.line) : origin;
  if (depth > deepest)
    throw InputError(
        fmt::format("{}: values are nested over {} deep; flatten them", place, deepest));
  Value value;
  if (const toml::table* table = node.as_table()) {
    if (table->size() > most_keys)
      throw InputError(fmt::format(
          "{}: a table has over {} keys; check that this is the right file", place, most_keys));
    for (const auto& [key, item] : *table) {
      const std::string name = lower_case(key.str());
      Value converted = convert(item, origin, with_line, depth + 1);
      if (value.find(name) != nullptr)
        throw InputError(
            fmt::format("{}: '{}' is given twice; keep one", converted.origin, printable(name)));
      value.set(name, std::move(converted));
    }
  } else if (const toml::array* array = node.as_array()) {
    value.kind = Value::Kind::array;
    for (const toml::node& item : *array)
      value.items.push_back(convert(item, origin, with_line, depth + 1));
  } else if (const auto* integer = node.as_integer()) {
    value = to_value(integer->get());
  } else if (const auto* number = node.as_floating_point()) {
    value = to_value(number->get());
  } else if (const auto* flag = node.as_boolean()) {
    value = to_value(flag->get());
  } else if (const auto* text = node.as_string()) {
    value = to_value(text->get());
  } else {
    throw InputError(place +
                     ": no key takes a date or a time of day; give a number, or text in quotes");
  }
  value.origin = place;
  return value;
}

/// The keys that were set below a partial value, each relative to it, with their values in order.
using Changes = std::vector<std::pair<std::string, Value>>;

/// Turns the short form of a table into the table, so that it can take more keys.
void expand_short_form(Value& value) {
  if (value.kind == Value::Kind::flag && (value.key == "untangle" || value.key == "skin"))
    value.kind = Value::Kind::table;
  if (value.kind != Value::Kind::text) return;
  static const std::map<std::string, std::string> keys{{"fabric", "preset"}, {"style", "file"}};
  value.set(keys.contains(value.key) ? keys.at(value.key) : "type", Value(value));
  value.kind = Value::Kind::table;
}

Value& descend(Value& parent, const std::string& key, const std::string& origin) {
  expand_short_form(parent);
  if (parent.key == "fabric") remove_synonyms(parent, key);
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(key.data(), key.data() + key.size(), index);
  const bool is_index = error == std::errc() && end == key.data() + key.size();
  if (parent.kind == Value::Kind::array) {
    if (is_index && index < parent.items.size())
      return *std::next(parent.items.begin(), static_cast<std::ptrdiff_t>(index));
    throw InputError(
        fmt::format("{}: '{}' is a list of {}; follow it with an index below that, such as {}.0",
                    origin, parent.key, parent.items.size(), parent.key));
  }
  if (parent.kind != Value::Kind::table)
    throw InputError(fmt::format("{}: '{}' has no parts; set it as a whole", origin, parent.key));
  if (is_index && index == 0 && !parent.items.empty())
    return parent;  // [cloth] written for [[cloth]]
  if (Value* child = parent.find(key)) return *child;
  Value fresh;
  fresh.origin = origin;
  fresh.attachment = Changes{};
  return parent.set(key, fresh);
}

std::string trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t");
  return first == std::string_view::npos
             ? ""
             : std::string(text.substr(first, text.find_last_not_of(" \t") - first + 1));
}

}  // namespace

std::string read_toml_text(const std::filesystem::path& file) {
  return decode_text(read_file(file, most_bytes));
}

Value parse_toml(const std::string& text, const std::string& file) {
  check_key_depth(text, file);
  try {
    return convert(toml::parse(text), file, true, 0);
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}:{}:{}: {}; correct the TOML there", file,
                                 error.source().begin.line, error.source().begin.column,
                                 error.description()));
  }
}

Value parse_value(const std::string& text, const std::string& origin) {
  check_key_depth(text, origin);
  try {
    const toml::table table = toml::parse("value = " + text);
    if (table.size() == 1 && !table["value"].is_date() && !table["value"].is_time())
      return convert(*table.get("value"), origin, false, 1);
  } catch (const toml::parse_error& error) {
    if (text.find_first_of("[{\"'") == 0)
      throw InputError(
          fmt::format("{}: {}; write the value as in a scene file", origin, error.description()));
  }
  Value word = to_value(text);
  word.origin = origin;
  return word;
}

void set_key(Value& root, const std::string& dotted_key, Value value) {
  const std::string path = lower_case(trimmed(dotted_key));
  if (path.empty() || std::ranges::count(path, '.') > deepest)
    throw InputError(value.origin + ": give a key such as time.duration");
  Value* target = &root;
  for (std::size_t first = 0; first <= path.size();) {
    const bool is_pattern_file = target->key == "pattern" && target->kind == Value::Kind::text;
    if (is_pattern_file && !is_partial(*target)) target->attachment = Changes{};
    if (auto* const changes = std::any_cast<Changes>(&target->attachment))
      changes->emplace_back(path.substr(first), value);
    if (is_pattern_file) return;
    const std::size_t dot = std::min(path.find('.', first), path.size());
    target = &descend(*target, path.substr(first, dot - first), value.origin);
    first = dot + 1;
  }
  value.key = target->key;
  *target = std::move(value);
}

bool is_partial(const Value& value) { return std::any_cast<Changes>(&value.attachment) != nullptr; }

void rebase(Value& value, Value base) {
  if (!is_partial(value)) return;
  base.key = value.key;
  for (const auto& [key, change] : std::any_cast<const Changes&>(value.attachment))
    set_key(base, key, change);
  value = std::move(base);
}

void apply_override(Value& root, const std::string& assignment) {
  const std::string origin = "--set " + printable(assignment);
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos)
    throw InputError(origin + ": write KEY=VALUE, such as time.duration=2");
  set_key(root, assignment.substr(0, equals),
          parse_value(trimmed(assignment.substr(equals + 1)), origin));
}

}  // namespace weft
