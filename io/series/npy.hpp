#pragma once

#include <filesystem>
#include <fstream>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/files.hpp"

struct zip;
struct zip_file;

namespace weft {

/// An array in NumPy's npz file, read a part at a time. Throws `InputError`.
class NpyArray {
 public:
  NpyArray(zip* archive, std::uintmax_t archive_size, const std::string& name, std::string place);

  const std::vector<std::int64_t>& shape() const { return shape_; }
  /// Gives the numbers in C's order, whatever the file has. The first call verifies the checksum of
  /// the whole array. An array in Fortran's order is then kept in memory, since each of its frames
  /// is spread over all of it.
  std::vector<double> read(std::int64_t first, std::int64_t count);
  std::vector<double> read_all() { return read(0, size_); }
  [[noreturn]] void fail(const std::string& problem) const;

 private:
  void parse_header(const std::string& header);
  std::string bytes(std::int64_t first, std::int64_t count);
  void verify_checksum();
  std::vector<double> numbers(std::int64_t first, std::int64_t count);

  zip* archive_;
  std::uintmax_t archive_size_;
  std::string name_, place_;
  std::unique_ptr<zip_file, int (*)(zip_file*)> file_;
  /// Places and sizes, in bytes.
  std::int64_t position_ = 0, data_start_ = 0, item_size_ = 0;
  std::vector<std::int64_t> shape_;
  std::int64_t size_ = 1;
  char type_ = 'f';
  bool is_swapped_ = false, is_fortran_ = false, is_verified_ = false;
  /// All the numbers of an array in Fortran's order, once it has been read.
  std::vector<double> whole_;
};

/// An npz file that is open for reading. It must outlive its arrays. Throws `InputError`.
class NpzFile {
 public:
  explicit NpzFile(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }
  /// Returns the first of these arrays that the file has, in any letter case, with a suffix after
  /// its name.
  std::optional<NpyArray> find(const std::vector<std::string>& names,
                               const std::string& suffix = "") const;

 private:
  std::filesystem::path path_;
  std::unique_ptr<zip, void (*)(zip*)> archive_;
};

/// Writes an npz file from arrays that arrive in parts. Throws `RunError`.
class NpzWriter {
 public:
  explicit NpzWriter(const std::filesystem::path& path);

  /// Begins an array. Its values must come next, as doubles or 64-bit integers, in C's order.
  void begin_array(const std::string& name, bool is_integer, const std::vector<std::size_t>& shape);
  template <class Item>
  void write(const std::vector<Item>& items) {
    spool_.write(reinterpret_cast<const char*>(items.data()),
                 static_cast<std::streamsize>(items.size() * sizeof(Item)));
  }
  void finish();

 private:
  std::filesystem::path path_;
  /// All arrays lie in this file until the end, each from its start to the next one's.
  Draft spool_file_;
  std::ofstream spool_;
  std::vector<std::pair<std::string, std::int64_t>> starts_;
};

}  // namespace weft
