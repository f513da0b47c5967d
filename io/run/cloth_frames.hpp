#pragma once

#include <filesystem>

#include "framework/interfaces/observer.hpp"
#include "io/series/series_writer.hpp"

namespace weft {

/// Writes the cloth's frames in permanent-id order. Each rank writes one block of ids.
class ClothFrames final : public Observer {
 public:
  /// On a resume, the folder's first `kept` frames stay.
  ClothFrames(const Comm& comm, const std::filesystem::path& folder, const SeriesPlan& plan,
              std::int64_t kept)
      : writer_(comm, folder / "cloth", plan), kept_(kept) {}

  void on_frame(const Frame& frame) override;
  void on_resume(const Frame& state) override;
  /// The next frame has other vertices or triangles. The series must have no plan.
  void renew_mesh() {
    has_constants_ = false;
    is_mesh_new_ = true;
  }

 private:
  SeriesWriter writer_;
  std::int64_t kept_;
  /// What never changes is in the file.
  bool has_constants_ = false;
  bool is_mesh_new_ = false;
};

}  // namespace weft
