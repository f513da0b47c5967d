#pragma once

#include <filesystem>
#include <map>

#include "io/rigs/gltf_document.hpp"

namespace weft {

/// A glTF document with its buffers, read with checks. Every failure is an `InputError`.
class GltfFile {
 public:
  explicit GltfFile(std::filesystem::path path);

  const gltf::Document& document() const { return document_; }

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

  /// Counts numbers against the limits for the whole file.
  void spend(double numbers);

  [[noreturn]] void fail(const std::string& problem,
                         const std::string& remedy = "export it again") const;

 private:
  /// It is read when it is first needed.
  const std::string& buffer(int index);
  std::vector<double> decode(const gltf::Layout& layout, std::size_t count, int width,
                             bool is_normalised);

  std::filesystem::path path_;
  gltf::Document document_;
  std::map<int, std::string> buffers_;
  double bytes_read_ = 0, spent_ = 0;
};

}  // namespace weft
