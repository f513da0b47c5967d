#include "session/model_files.hpp"

#include <fmt/format.h>

#include <ranges>

#include "framework/parallel/exchange.hpp"
#include "io/files.hpp"
#include "io/series/looks.hpp"
#include "io/series/scene_looks.hpp"

namespace weft {

namespace {

/// Writes welds.csv, which has the number that each vertex of a file has got, if any cloth was
/// welded.
void record_welds(const Model& model, const std::filesystem::path& folder) {
  if (model.weld_maps.empty()) return;
  std::string text = "cloth,file_vertex,vertex\n";
  for (const auto& [cloth, block] : model.weld_maps) {
    for (VertexId old = 0; const VertexId v : deliver(model.comm, Mail<VertexId>{{0, block}}))
      text += fmt::format("{},{},{}\n", cloth, old++, v);
  }
  on_root(model.comm, [&] { write_file(folder / "welds.csv", text); });
}

}  // namespace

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
  on_root(model_.comm, [&] { write_look_files(folder, look_files_); });
}

}  // namespace weft
