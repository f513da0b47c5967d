#include "studio/engine/screen.hpp"

#include <fmt/format.h>

#include "framework/parallel/long_phase.hpp"
#include "framework/parallel/warning.hpp"

namespace weft {

Screen::Screen(const Comm& comm, int socket) : socket_(comm.is_root() ? socket : -1) {
  status["ranks"] = comm.size();
  show_phase_progress(true);
  send_phase_progress_to([this](const std::string& line) {
    Message message(status);
    message.header["detail"] = line;
    send(message);
  });
  send_warnings_to([this](const std::string& warning) { note(warning); });
}

Screen::~Screen() {
  send_phase_progress_to({});
  send_warnings_to({});
}

void Screen::show_new(const Model& model, const State& state, const Scene& scene) {
  // The page takes only the shapes of its own scenes, which it knows by their revision.
  view_.emplace(model, state, fmt::format("{}-{}", status.value("revision", ""), ++shape_count_));
  send(view_->shape(model, scene));
  show(model, state);
}

void Screen::show(const Model& model, const State& state) {
  send(view_->frame(model, state, field));
}

void Screen::tell(const std::string& phase, const Mesh& evidence) {
  status["phase"] = phase;
  Message message(status);
  add_evidence(message, evidence);
  send(message);
}

void Screen::note(const std::string& sentence) {
  Json& notes = status["notes"];
  if (std::find(notes.begin(), notes.end(), sentence) == notes.end()) notes.push_back(sentence);
}

void Screen::send(const Message& message) const {
  if (socket_ >= 0) send_message(socket_, message.bytes());
}

void StageShow::on_frame(const Frame& frame) {
  frame.number == 0 ? screen_.show_new(frame.model, frame.state, scene_)
                    : screen_.show(frame.model, frame.state);
  screen_.status["share"] = share_done_(frame);
  screen_.tell(phase_);
}

}  // namespace weft
