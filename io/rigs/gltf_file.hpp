#pragma once

#include <tiny_gltf.h>

#include <filesystem>
#include <string>
#include <vector>

namespace weft {

/// A glTF document with its buffers, read with checks. Every failure is an `InputError`.
class GltfFile {
 public:
  explicit GltfFile(std::filesystem::path path);

  const tinygltf::Model& model() const { return model_; }

  /// One of the document's lists, by an index that the document gave.
  template <class Item>
  const Item& at(const std::vector<Item>& items, int index, const char* what) const {
    if (index < 0 || index >= std::ssize(items))
      fail(std::string("there is no ") + what + " " + std::to_string(index));
    return items[index];
  }

  /// The numbers of an accessor, which must have `width` to an item, and `count` items if that is
  /// not -1.
  std::vector<double> numbers(int accessor, int width, std::int64_t count = -1);

  /// Counts numbers against the limit for the whole file.
  void spend(double numbers);

  [[noreturn]] void fail(const std::string& problem,
                         const std::string& remedy = "export it again") const;

 private:
  struct Layout {
    int view;
    std::size_t offset;
    int component_type;
  };

  std::vector<double> decode(const Layout& layout, std::size_t count, int width,
                             bool is_normalised) const;

  std::filesystem::path path_;
  tinygltf::Model model_;
  double spent_ = 0;
};

}  // namespace weft
