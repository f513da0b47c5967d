#include "io/run/model_files.hpp"

#include <ranges>

#include "io/files.hpp"
#include "io/run/scene_looks.hpp"
#include "io/run/weld_table.hpp"
#include "io/series/looks.hpp"

namespace weft {

ModelFiles::ModelFiles(const Model& model) : model_(model) {
  on_root(model.comm, [&] {
    if (SceneLooks given(model); given.is_given) look_files_ = look_files(std::move(given.looks));
  });
}

void ModelFiles::reserve_in(OutputFolder& output, const std::string& subfolder) const {
  const auto names = std::views::keys(look_files_);
  output.reserve({names.begin(), names.end()}, subfolder);
}

void ModelFiles::write(const std::filesystem::path& folder) const {
  record_welds(model_, folder);
  on_root(model_.comm, [&] {
    for (const auto& [name, content] : look_files_) {
      make_folder((folder / name).parent_path());
      write_file(folder / name, content);
      sync_to_disk(folder / name);
    }
  });
}

}  // namespace weft
