#pragma once

#include <filesystem>
#include <memory>

#include "framework/model/scene.hpp"

namespace weft {

/// Keeps a random sample of the CCD queries of a run, for `weft bench`.
class Recorder {
 public:
  /// Listens in on the scene's CCD. Each rank keeps up to `count` queries.
  Recorder(Scene& scene, std::size_t count);

  /// Collective. Writes a folder `recorded` into the finished run: the queries with their exact
  /// labels, and the cloth's frames as PLY. Returns a sentence on them.
  std::string write(const Comm& comm, const std::filesystem::path& run) const;

  struct Sample;

 private:
  std::shared_ptr<Sample> sample_;
};

}  // namespace weft
