#pragma once

#include <filesystem>

#include "framework/interfaces/observer.hpp"
#include "io/series/series_writer.hpp"

namespace weft {

/// Writes a series of lines, if a run's frames have any.
class LineFrames : public Observer {
 public:
  void on_frame(const Frame& frame) final {
    with_part(frame, [&](const FramePart& part) { writer_.append(frame.state.time, part); });
  }
  void on_resume(const Frame& state) final {
    with_part(state, [&](const FramePart& part) { writer_.go_back(kept_, part); });
  }

 protected:
  /// On a resume, the first `kept` frames stay.
  LineFrames(const Comm& comm, const std::filesystem::path& stem, const SeriesPlan& plan,
             std::int64_t kept)
      : writer_(comm, stem, plan), kept_(kept) {}

  using Use = std::function<void(const FramePart&)>;
  /// Collective. Calls `use` with this rank's share, unless there are no lines.
  virtual void with_part(const Frame& frame, const Use& use) const = 0;

 private:
  SeriesWriter writer_;
  std::int64_t kept_;
};

/// The guides, in permanent-id order. Each rank writes one block of ids.
class HairFrames final : public LineFrames {
 public:
  HairFrames(const Comm& comm, const std::filesystem::path& folder, const SeriesPlan& plan,
             std::int64_t kept)
      : LineFrames(comm, folder / "hair", plan, kept) {}

 private:
  void with_part(const Frame& frame, const Use& use) const override;
};

/// The integrator's threads, from the first rank.
class ThreadFrames final : public LineFrames {
 public:
  ThreadFrames(const Comm& comm, const std::filesystem::path& folder, const SeriesPlan& plan,
               std::int64_t kept)
      : LineFrames(comm, folder / "threads", plan, kept) {}

 private:
  void with_part(const Frame& frame, const Use& use) const override;
};

}  // namespace weft
