#pragma once

namespace weft {

/// Answers the page's questions about runs, patterns and plugins, one at a time, until the socket
/// closes.  A question that cannot be answered gets a message with an `error`.
void answer_questions(int socket);

}  // namespace weft
