#pragma once

#include <filesystem>

#include "framework/interfaces/observer.hpp"
#include "io/series/series_writer.hpp"

namespace weft {

/// Writes the obstacles' frames, from the first rank. Round shapes become inscribed meshes, and a
/// plane becomes a square around the cloth's start.
class ObstacleFrames final : public Observer {
 public:
  /// Collective.
  ObstacleFrames(const Model& model, const State& start, const std::filesystem::path& folder);
  void on_frame(const Frame& frame) override;

 private:
  /// Before placement.
  Mesh rest_;
  std::vector<std::int32_t> object_;
  std::unique_ptr<SeriesWriter> writer_;
};

}  // namespace weft
