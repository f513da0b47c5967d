// The program that does the studio's work in a process of its own:
//     weft-studio-worker reader|engine OPENED [PLUGIN LIBRARY]...
// Its standard input is a socket to the server.

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>

#include "framework/core/plugin_library.hpp"
#include "io/input_rules.hpp"
#include "studio/engine/engine.hpp"
#include "studio/reader/reader.hpp"
#include "studio/server/server.hpp"

// NOLINTNEXTLINE(bugprone-exception-escape): the server notices, and tells the user.
int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() < 2) return 2;
  // It must not hold the server's connections open, and ends only when the server does.
  closefrom(STDERR_FILENO + 1);
  std::signal(SIGINT, SIG_IGN);
  unsetenv("WEFT_PLUGIN_PATH");
  std::for_each(words.begin() + 2, words.end(), weft::load_plugin_library);
  weft::confine_inputs(weft::studio_places(words[1]));
  const weft::MpiSession session;
  if (words[0] == "reader") {
    weft::answer_questions(STDIN_FILENO);
  } else {
    weft::run_engine(weft::Comm::world(), STDIN_FILENO);
  }
}
