#pragma once

#include <filesystem>

#include "framework/interfaces/observer.hpp"
#include "io/series/series_writer.hpp"

namespace weft {

/// Writes the cloth's frames in permanent-id order. Each rank writes one block of ids.
class ClothFrames final : public Observer {
 public:
  /// Collective.
  ClothFrames(const Comm& comm, const std::filesystem::path& folder)
      : writer_(comm, folder / "cloth") {}
  void on_frame(const Frame& frame) override;

 private:
  SeriesWriter writer_;
  bool first_ = true;
};

}  // namespace weft
