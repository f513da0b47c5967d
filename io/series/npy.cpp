#include "io/series/npy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <zip.h>

#include <algorithm>
#include <cstring>
#include <regex>
#include <utility>

#include "framework/core/error.hpp"
#include "io/input_log.hpp"

namespace weft {
namespace {

constexpr std::int64_t longest_header = 4096, most_at_once = 300'000'000, chunk = 1 << 20;

template <class Number>
double number_at(const char* bytes) {
  Number number;
  std::memcpy(&number, bytes, sizeof number);
  return static_cast<double>(number);
}

const std::map<std::pair<char, std::int64_t>, double (*)(const char*)> readers{
    {{'f', 4}, number_at<float>},         {{'f', 8}, number_at<double>},
    {{'i', 1}, number_at<std::int8_t>},   {{'i', 2}, number_at<std::int16_t>},
    {{'i', 4}, number_at<std::int32_t>},  {{'i', 8}, number_at<std::int64_t>},
    {{'u', 1}, number_at<std::uint8_t>},  {{'u', 2}, number_at<std::uint16_t>},
    {{'u', 4}, number_at<std::uint32_t>}, {{'u', 8}, number_at<std::uint64_t>}};

}  // namespace

NpyArray::NpyArray(zip* archive, std::uintmax_t archive_size, const std::string& name,
                   std::string place)
    : archive_(archive),
      archive_size_(archive_size),
      name_(name + ".npy"),
      place_(std::move(place)),
      file_(nullptr, zip_fclose) {
  const std::string start = bytes(0, 12);
  if (!start.starts_with("\x93NUMPY")) fail("this is no NumPy array; save it with numpy.savez");
  const bool is_short = start[6] == 1;
  const auto length = static_cast<std::int64_t>(is_short ? number_at<std::uint16_t>(&start[8])
                                                         : number_at<std::uint32_t>(&start[8]));
  if (length > longest_header) fail("its header is over 4096 bytes; save a plain array of numbers");
  data_start_ = (is_short ? 10 : 12) + length;
  parse_header(bytes(data_start_ - length, length));
}

void NpyArray::parse_header(const std::string& header) {
  static const std::regex type_pattern(R"('descr': *'([<>|=])([fiu])(\d)')"),
      shape_pattern(R"('shape': *\(([\d, ]{0,200})\))"), digits(R"(\d+)");
  std::smatch type, shape;
  if (!std::regex_search(header, type, type_pattern) ||
      !readers.contains({type.str(2)[0], std::stoi(type[3])}))
    fail("weft cannot read this type; save it as float32, float64 or integers");
  if (!std::regex_search(header, shape, shape_pattern))
    fail("weft cannot read its shape; save it again with NumPy under Python 3");
  is_swapped_ = type[1] == ">";
  type_ = type.str(2)[0];
  item_size_ = std::stoi(type[3]);
  is_fortran_ = header.find("True") != std::string::npos;
  for (std::sregex_iterator each(shape[1].first, shape[1].second, digits), end; each != end;
       ++each) {
    const double length = std::stod(each->str());
    if (length * static_cast<double>(std::max<std::int64_t>(size_, 1)) > 1e15)
      fail("its shape is impossibly large; save it again");
    size_ *= shape_.emplace_back(static_cast<std::int64_t>(length));
  }
  zip_stat_t member;
  if (zip_stat(archive_, name_.c_str(), ZIP_FL_NOCASE, &member) != 0 ||
      std::cmp_less(member.size, data_start_ + size_ * item_size_))
    fail("it is shorter than its shape; save it again");
  // That is as far as zlib compresses.
  if (member.comp_size > archive_size_ || member.size / 1032 > member.comp_size)
    fail("it claims more than the file holds; copy or save it again");
}

/// A compressed array can only be read forwards.
std::string NpyArray::bytes(std::int64_t first, std::int64_t count) {
  if (!file_ || first < position_) {
    file_.reset(zip_fopen(archive_, name_.c_str(), ZIP_FL_NOCASE));
    position_ = 0;
  }
  std::string part;
  while (position_ < first + count) {
    if (position_ <= first) part.clear();
    const std::int64_t length =
                           std::min(chunk, (position_ < first ? first : first + count) - position_),
                       before = std::ssize(part);
    part.resize(before + length);
    if (!file_ || zip_fread(file_.get(), &part[before], length) != length)
      fail("it is damaged or cut short; copy or save it again");
    position_ += length;
  }
  return part;
}

/// libzip compares the checksum only when a read reaches the end of a member.
void NpyArray::verify_checksum() {
  std::string rest(std::min(chunk, size_ * item_size_ + 1), '\0');
  zip_int64_t length = 1;
  while (length > 0) length = zip_fread(file_.get(), rest.data(), rest.size());
  if (length < 0) fail("it is damaged, and does not match its checksum; copy or save it again");
  file_.reset();
  is_verified_ = true;
}

std::vector<double> NpyArray::numbers(std::int64_t first, std::int64_t count) {
  if (count > most_at_once)
    fail("over 3e8 numbers would be read at once; save smaller frames, in C's order");
  std::string raw = bytes(data_start_ + first * item_size_, count * item_size_);
  if (!is_verified_) verify_checksum();
  std::vector<double> values(count);
  const auto read_one = readers.at({type_, item_size_});
  for (std::int64_t k = 0; k < count; ++k) {
    char* const item = &raw[k * item_size_];
    if (is_swapped_) std::reverse(item, item + item_size_);
    values[k] = read_one(item);
  }
  return values;
}

std::vector<double> NpyArray::read(std::int64_t first, std::int64_t count) {
  if (!is_fortran_) return numbers(first, count);
  if (whole_.empty()) whole_ = numbers(0, size_);
  std::vector<double> values(count);
  for (std::int64_t k = 0; k < count; ++k) {
    std::int64_t left = first + k, place = 0;
    for (auto length = shape_.rbegin(); length != shape_.rend(); left /= *length++)
      place = place * *length + left % *length;
    values[k] = whole_[place];
  }
  return values;
}

void NpyArray::fail(const std::string& problem) const { throw InputError(place_ + ": " + problem); }

NpzFile::NpzFile(std::filesystem::path path)
    : path_(std::move(path)), archive_(zip_open(path_.c_str(), ZIP_RDONLY, nullptr), zip_discard) {
  note_input(path_);
  if (std::error_code error; !archive_ && !exists(path_, error))
    throw InputError(path_.string() + ": there is no such file; check the path");
  if (!archive_)
    throw InputError(path_.string() +
                     ": this is no npz file, or is cut short; save it with numpy.savez");
}

std::optional<NpyArray> NpzFile::find(const std::vector<std::string>& names,
                                      const std::string& suffix) const {
  for (const std::string& name : names) {
    if (zip_name_locate(archive_.get(), (name + suffix + ".npy").c_str(), ZIP_FL_NOCASE) >= 0)
      return NpyArray(archive_.get(), file_size(path_), name + suffix,
                      fmt::format("{}: '{}{}'", path_.string(), name, suffix));
  }
  return std::nullopt;
}

NpzWriter::NpzWriter(const std::filesystem::path& path)
    : path_(path), spool_file_(path), spool_(spool_file_.path(), std::ios::binary) {}

void NpzWriter::begin_array(const std::string& name, bool is_integer,
                            const std::vector<std::size_t>& shape) {
  starts_.emplace_back(name + ".npy", spool_.tellp());
  const std::string header =
      fmt::format("{{'descr': '<{}8', 'fortran_order': False, 'shape': ({},), }}",
                  is_integer ? 'i' : 'f', fmt::join(shape, ", "));
  // With its version and its length, it fills 128 bytes.
  spool_ << "\x93NUMPY\x01" << '\0' << static_cast<char>(118) << '\0'
         << fmt::format("{:<117}\n", header);
}

void NpzWriter::finish() {
  const std::int64_t end = spool_.tellp();
  spool_.close();
  std::unique_ptr<zip, void (*)(zip*)> archive(
      spool_ ? zip_open(path_.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr) : nullptr, zip_discard);
  if (!archive) cannot_write(path_);
  for (std::size_t k = 0; k < starts_.size(); ++k) {
    const auto& [name, start] = starts_[k];
    zip_source_t* const source =
        zip_source_file(archive.get(), spool_file_.path().c_str(), start,
                        (k + 1 < starts_.size() ? starts_[k + 1].second : end) - start);
    const zip_int64_t index = zip_file_add(archive.get(), name.c_str(), source, 0);
    if (index < 0 || zip_set_file_compression(archive.get(), index, ZIP_CM_STORE, 0) != 0)
      cannot_write(path_);
  }
  zip* const open = archive.release();
  if (zip_close(open) == 0) return;
  archive.reset(open);
  cannot_write(path_);
}

}  // namespace weft
