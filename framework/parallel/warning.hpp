#pragma once

#include <functional>
#include <string>

namespace weft {

/// Tells the user of input that is usable, but perhaps not what was meant. The first rank alone
/// speaks, and so must be among those that call this.
void warn(const std::string& message);

/// Warnings go here from now on, in place of the standard error, which gets each one once.
void send_warnings_to(std::function<void(const std::string&)> listener);

}  // namespace weft
