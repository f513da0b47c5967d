#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "framework/core/setting.hpp"

namespace weft {

/// A method of `weft wrinkle`, with its settings.
struct WrinkleCase {
  std::string name;
  Words settings;
};

/// A scene with a number to get right.
struct Problem {
  /// A column of steps.csv, or "centre_x", "centre_y" or "centre_z" for how far the mean of the
  /// cloth's vertices has moved. Its mean over the last `over` seconds is taken.
  std::string measure;
  double over = 0;
  /// The closed form. Without one, the reference's value is the answer.
  std::optional<double> answer = {};
  /// Errors are over this, or over the answer if it is 0.
  double scale = 0;
  /// What the answer is known to be uncertain by, over that scale, whatever the references show.
  double least_uncertainty = 0;
  /// Whether nothing acts on the cloth from outside, so that it should keep its momentum.
  bool is_isolated = false;
};

/// One run of a study.
struct StudyRun {
  std::filesystem::path scene;
  /// Its overrides of the scene, each as "dotted.key=value".
  std::vector<std::string> settings;
  int ranks = 1;
  /// Its value on each of the study's axes.
  std::vector<std::string> labels;
  /// The name of its folder. It follows from the fingerprint, so a study repeats only what changed.
  std::string name;
  /// Why its plugins cannot work together, if they cannot.
  std::string refusal;
  /// Which of the study's runs it is measured against.
  std::optional<std::size_t> reference;
  /// The wrinkles that are added to it before it is compared.
  std::optional<WrinkleCase> wrinkle = {};
  /// The user's command that simulates it in weft's place, or empty.
  std::string program = {};
  /// Which of the study's problems it is of, if there are any.
  std::size_t problem = 0;
};

struct Study {
  std::vector<std::string> axes;
  /// Each scene's reference comes before its other runs.
  std::vector<StudyRun> runs;
  /// Wall seconds for each run, or 0 for no limit.
  double timeout = 0;
  /// What starts a run on several ranks, when followed by their number.
  std::vector<std::string> launcher;
  /// Empty unless it is a study of wrinkles.
  std::vector<WrinkleCase> wrinkle_methods = {};
  /// Empty unless its runs are compared.
  Words compare_options = {};
  /// Empty, or one for each scene. Each then has two references, of which the second is rougher.
  std::vector<Problem> problems = {};
  /// The error at which the methods' costs are compared.
  double goal = 0;
};

/// Reads a study file, and checks the scene of each of its runs, which are to go into a folder.
/// `launcher` is the user's choice, as for `read_launcher`, and `programs` has the user's commands,
/// each as "NAME=COMMAND". Throws `InputError`.
Study read_study(const std::filesystem::path& file, const std::filesystem::path& runs_folder,
                 const std::string& launcher = "", const Words& programs = {});

/// A table of keys, each as "dotted.key=value".
Words read_settings(const Setting& table);

}  // namespace weft
