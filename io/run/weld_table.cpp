#include "io/run/weld_table.hpp"

#include <fmt/format.h>

#include "framework/parallel/exchange.hpp"
#include "io/files.hpp"

namespace weft {

void record_welds(const Model& model, const std::filesystem::path& folder) {
  if (model.weld_maps.empty()) return;
  std::string text = "cloth,file_vertex,vertex\n";
  for (const auto& [cloth, block] : model.weld_maps) {
    for (VertexId old = 0; const VertexId v : deliver(model.comm, Mail<VertexId>{{0, block}}))
      text += fmt::format("{},{},{}\n", cloth, old++, v);
  }
  on_root(model.comm, [&] { write_file(folder / "welds.csv", text); });
}

}  // namespace weft
