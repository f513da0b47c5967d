#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace weft {

std::string to_base64(std::string_view bytes);
/// Nothing if the text has other characters.
std::optional<std::string> from_base64(std::string_view text);

}  // namespace weft
