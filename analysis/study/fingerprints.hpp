#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "analysis/study/study.hpp"
#include "framework/model/scene.hpp"

namespace weft {

/// Returns the scene of a run. Unlike with `parse_scene`, the run's settings count as coming from a
/// file and not from the user, so they cannot load a library. Throws `InputError`.
Scene planned_scene(const StudyRun& run, const std::string& scene_text);

/// Texts that change with anything that decides a result: the settings, the content of the files
/// that they name, and the code. A study names each run after its fingerprint, and so repeats
/// exactly the runs that a change affects. Each file is read once.
class Fingerprints {
 public:
  /// Parses a run's scene, and throws as `parse_scene` does. The settings come from the study file,
  /// so they cannot load a library. If the run tracks one of the study's own, `tracks_own_run`
  /// leaves that series out: it need not exist yet, and its name is a fingerprint already.
  std::string of_run(const StudyRun& run, const std::string& scene_text, bool tracks_own_run);

  /// Returns the fingerprint of a wrinkling method. Throws `InputError`.
  std::string of_wrinkles(const WrinkleCase& method);

 private:
  using Files = std::set<std::filesystem::path>;

  /// Passes the files that a scene has named but not yet opened to `note_input`.
  void note_unread_files(Scene& scene, bool tracks_own_run);
  std::string with_digests(Value settings, Files files);

  std::map<std::filesystem::path, std::uint64_t> digests_;
  /// The files that each moving body reads, by its settings.
  std::map<std::string, Files> body_files_;
};

}  // namespace weft
