#pragma once

#include <string_view>

#include "io/json.hpp"

namespace weft {

/// Parses JSON from a file that anyone may have written, into a `Json` or an `nlohmann::json`.
///
/// Copying a tree recurses, and `Json` searches an object for each key that it adds. So text that
/// is nested over 64 deep, or has over 2,000 keys in one object, throws an `InputError` that states
/// the problem and leaves the file's name to the caller. Text that is not JSON throws
/// `Json::exception`.
template <class Tree>
Tree parse_json(std::string_view text);

}  // namespace weft
