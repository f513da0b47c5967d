#pragma once

#include <functional>
#include <optional>
#include <string>

#include "framework/driver/start_check.hpp"
#include "framework/interfaces/observer.hpp"
#include "studio/engine/live_view.hpp"

namespace weft {

/// Tells the server what the engine is doing, and sends it the states to show. Only the first rank
/// sends. The functions that take a model are collective.
class Screen {
 public:
  /// Only the first rank's socket is used.
  Screen(const Comm& comm, int socket);
  ~Screen();
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;

  /// Shows a model that is new, with the looks of `scene`.
  void show_new(const Model& model, const State& state, const Scene& scene);
  /// Shows another state of the same model.
  void show(const Model& model, const State& state);
  /// Sends `status` with a new phase, and the triangles at fault if there are any.
  void tell(const std::string& phase, const Mesh& evidence = {});
  /// Adds a sentence to the status, for the user to read.
  void note(const std::string& sentence);

  /// What the page is told; see `Status` in its protocol.ts.
  Json status{{"kind", "status"}, {"phase", "empty"}};
  /// The field that frames come with.
  std::string field;

 private:
  void send(const Message& message) const;

  /// It is negative on all ranks but the first.
  int socket_;
  std::optional<LiveView> view_;
  std::int64_t shape_count_ = 0;
};

/// Shows the frames of a stage of the sewing, with the share of it that is done.
class StageShow final : public Observer {
 public:
  /// `share_done` is collective.
  StageShow(Screen& screen, const Scene& scene, std::string phase,
            std::function<double(const Frame&)> share_done)
      : screen_(screen),
        scene_(scene),
        phase_(std::move(phase)),
        share_done_(std::move(share_done)) {}

  void on_frame(const Frame& frame) override;

 private:
  Screen& screen_;
  const Scene& scene_;
  std::string phase_;
  std::function<double(const Frame&)> share_done_;
};

}  // namespace weft
