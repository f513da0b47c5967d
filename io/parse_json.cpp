#include "io/parse_json.hpp"

#include <fmt/format.h>

#include "framework/core/error.hpp"

namespace weft {
namespace {

constexpr std::size_t deepest = 64;
constexpr int most_keys = 2000;

/// Listens to the library's parser, and throws when a limit is passed. The parser's simpler
/// callback would not do: with one, it searches an array after each object in it, which takes
/// quadratic time.
class Limits final : public nlohmann::json_sax<Json> {
 public:
  bool start_object(std::size_t /*size*/) override { return open(); }
  bool start_array(std::size_t /*size*/) override { return open(); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool key(std::string& /*name*/) override {
    if (++key_counts_.back() > most_keys)
      throw InputError(fmt::format("an object has over {} keys", most_keys));
    return true;
  }

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(std::int64_t /*value*/) override { return true; }
  bool number_unsigned(std::uint64_t /*value*/) override { return true; }
  bool number_float(double /*value*/, const std::string& /*text*/) override { return true; }
  bool string(std::string& /*value*/) override { return true; }
  bool binary(Json::binary_t& /*value*/) override { return true; }
  /// The parse that builds the tree stops at the same place, and reports it.
  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& /*error*/) override {
    return false;
  }

 private:
  bool open() {
    if (key_counts_.size() == deepest)
      throw InputError(fmt::format("values are nested over {} deep", deepest));
    key_counts_.push_back(0);
    return true;
  }
  bool close() {
    key_counts_.pop_back();
    return true;
  }

  /// For each array or object that is open, the number of its keys so far.
  std::vector<int> key_counts_;
};

}  // namespace

template <class Tree>
Tree parse_json(std::string_view text) {
  Limits limits;
  Json::sax_parse(text, &limits);
  return Tree::parse(text);
}

template Json parse_json(std::string_view);
template nlohmann::json parse_json(std::string_view);

}  // namespace weft
