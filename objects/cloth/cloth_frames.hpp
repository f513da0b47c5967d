#pragma once

#include <filesystem>

#include "framework/interfaces/object_kind.hpp"
#include "framework/interfaces/observer.hpp"
#include "io/series/series_writer.hpp"

namespace weft {

/// Writes the cloth's frames in permanent-id order. Each rank writes one block of ids.
class ClothFrames final : public Observer {
 public:
  ClothFrames(const Model& model, const SeriesTarget& target)
      : writer_(model.comm, target.folder / "cloth",
                {is_adaptive(model.scene) ? 0 : target.frames_to_come,
                 model.scene.output.single_precision, is_adaptive(model.scene) ? 1 << 14 : 0}),
        kept_(target.kept),
        has_stitches_(!model.stitching.lasting.empty()) {}

  void on_frame(const Frame& frame) override;
  void on_resume(const Frame& state) override;
  /// Makes the next frame store its mesh. The series must not have a planned number of frames.
  void on_new_mesh() override {
    has_constants_ = false;
    is_mesh_new_ = true;
  }

 private:
  SeriesWriter writer_;
  std::int64_t kept_;
  /// Whether the first mesh had any, since a series keeps its fields.
  bool has_stitches_;
  /// Whether the fields that never change have been written.
  bool has_constants_ = false;
  bool is_mesh_new_ = false;
};

}  // namespace weft
