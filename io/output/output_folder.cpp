#include "io/output/output_folder.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <utility>

#include "io/files.hpp"
#include "io/output/earlier_output.hpp"
#include "io/series/run_files.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

constexpr const char* diagnosis_kind = "diagnosis";

/// A link that leads nowhere counts too.
bool is_taken(const fs::path& path) {
  std::error_code error;
  return exists(symlink_status(path, error));
}

[[noreturn]] void refuse_foreign(const fs::path& file) {
  throw InputError(file.string() +
                   ": weft needs this name, and this is not a file as weft wrote it; move it, or "
                   "choose another folder");
}

/// A name that is free will do too.
void refuse_unless_folder(const fs::path& path) {
  if (std::error_code error; is_taken(path) && !is_directory(path, error)) refuse_foreign(path);
}

/// What matches a pattern, and any file that has the name of a folder on the way.
void find_matches(const fs::path& folder, std::string_view pattern, std::vector<fs::path>& found) {
  if (pattern.empty()) return;
  const std::size_t slash = pattern.find('/');
  const std::string first(pattern.substr(0, slash));
  const bool is_literal = first.find_first_of("*?[") == std::string::npos;
  std::vector<fs::path> matches;
  std::error_code error;
  if (!is_literal) {
    for (const fs::path& entry : fs::directory_iterator(folder, error)) {
      if (fnmatch(first.c_str(), entry.filename().c_str(), 0) == 0) matches.push_back(entry);
    }
  } else if (is_taken(folder / first)) {
    matches.push_back(folder / first);
  }

  for (const fs::path& match : matches) {
    if (slash != std::string_view::npos && is_directory(match, error)) {
      find_matches(match, pattern.substr(slash + 1), found);
    } else if (slash == std::string_view::npos || is_literal) {
      found.push_back(match);
    }
  }
}

}  // namespace

OutputFolder::OutputFolder(Comm comm, fs::path path, std::string kind, IfThere if_there)
    : comm_(std::move(comm)), path_(std::move(path)), kind_(std::move(kind)), if_there_(if_there) {
  on_root(comm_, [&] {
    lock_.emplace(path_);
    earlier_ = earlier_output(path_, ledger_.emplace(path_), kind_);
    if (if_there_ == IfThere::refuse && !earlier_.empty()) refuse_earlier(earlier_.front());
    for (const auto& [name, entry] : ledger_->entries()) {
      if (entry.kind == kind_ && !entry.inner_kind.empty()) refuse_unless_folder(path_ / name);
    }
    std::ranges::sort(earlier_);
  });
}

OutputFolder::~OutputFolder() {
  try {
    if (ledger_) ledger_->seal(added_);
  } catch (const std::exception&) {
    return;  // The files stay listed, without their digests.
  }
}

void OutputFolder::refuse_earlier(const fs::path& file) const {
  throw InputError(
      fmt::format("{}: this holds {} already, with {}; {}choose another folder, or add --overwrite",
                  path_.string(), kind_ == run_kind ? "a run" : "results",
                  file.lexically_relative(path_).string(),
                  file == path_ / checkpoint_file ? "go on with 'weft resume', " : ""));
}

void OutputFolder::reserve(const std::vector<std::string>& patterns, const std::string& subfolder) {
  on_root(comm_, [&] {
    const fs::path folder = subfolder.empty() ? path_ : path_ / subfolder;
    refuse_unless_folder(folder);
    std::vector<fs::path> found;
    for (const fs::path pattern : patterns) {
      find_matches(folder, pattern.native(), found);
      // A series may have a file of views for each frame.
      if (pattern.extension() == ".vtkhdf")
        find_matches(folder, (pattern.parent_path() / views_pattern(pattern.stem())).native(),
                     found);
    }

    for (const fs::path& file : found) {
      const auto place = std::ranges::lower_bound(earlier_, file);
      if (place != earlier_.end() && *place == file) continue;
      // A run that another command has put where this one has a run of its own.
      if (file.parent_path() / "" == path_ / "" || !is_run_file(file)) refuse_foreign(file);
      if (if_there_ == IfThere::refuse) refuse_earlier(file);
      earlier_.insert(place, file);
    }
    if (if_there_ == IfThere::replace && !has_begun_) inputs_.protect_from(earlier_);
  });
}

void OutputFolder::begin(const std::string& spared) {
  if (std::exchange(has_begun_, true)) return;
  inputs_.stop();
  on_root(comm_, [&] {
    if (if_there_ != IfThere::keep) {
      inputs_.protect_from(earlier_);
      remove_earlier_output(path_, *ledger_, kind_, spared);
    }
    remove_diagnoses();
    lock_->keep_folder();
  });
}

void OutputFolder::remove_diagnoses() {
  try {
    inputs_.protect_from(earlier_output(path_, *ledger_, diagnosis_kind));
  } catch (const InputError&) {
    return;  // The user has made it an input, so it stays.
  }
  remove_earlier_output(path_, *ledger_, diagnosis_kind);
}

void OutputFolder::add(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (is_taken(path_ / name) && !ledger_->vouches_for(name)) refuse_foreign(path_ / name);
    make_folder((path_ / name).parent_path());
  }
  ledger_->add(names, {kind_});
  added_.insert(added_.end(), names.begin(), names.end());
}

fs::path OutputFolder::add(const std::string& name) {
  add(std::vector{name});
  return path_ / name;
}

void OutputFolder::write(const std::string& name, std::string_view content) {
  write_file(add(name), content);
}

fs::path OutputFolder::add_folder(const std::string& name, const std::string& inner_kind) {
  refuse_unless_folder(path_ / name);
  ledger_->add({&name, 1}, {kind_, inner_kind});
  return path_ / name;
}

fs::path OutputFolder::add_diagnosis(const fs::path& name) {
  remove_diagnoses();
  std::string free_name = name;
  for (int k = 2; is_taken(path_ / free_name); ++k)
    free_name = fmt::format("{}-{}{}", name.stem().string(), k, name.extension().string());
  ledger_->add({&free_name, 1}, {diagnosis_kind});
  return path_ / added_.emplace_back(free_name);
}

void check_output_file(const fs::path& file, bool overwrite, const InputLog& inputs) {
  std::error_code error;
  if (!file.has_filename() || is_directory(file, error))
    throw InputError(file.string() + ": this is a folder; give the name of a file");
  inputs.protect_from({&file, 1});
  if (!overwrite && is_taken(file))
    throw InputError(file.string() +
                     ": this exists already; choose another name, or add --overwrite");
}

}  // namespace weft
