#include "io/checkpoint/checked_file.hpp"

#include <fmt/format.h>

#include <cstring>

#include "framework/core/text.hpp"
#include "framework/parallel/blocks.hpp"
#include "io/files.hpp"
#include "io/input_log.hpp"
#include "io/series/hdf5_filler.hpp"

namespace weft {
namespace {

/// Collective. The sum of a hash of each word and its place, so any split gives the same.
std::int64_t checksum(const Comm& comm, std::span<const std::byte> bytes) {
  std::uint64_t place = comm.sum_before(std::ssize(bytes) / 8), sum = 0;
  for (std::size_t at = 0; at < bytes.size(); at += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[at], 8);
    word += ++place * 0x9E3779B97F4A7C15U;
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9U;
    sum += word ^ word >> 27;
  }
  // In halves, which cannot overflow.
  std::array halves{static_cast<std::int64_t>(sum >> 32),
                    static_cast<std::int64_t>(sum & 0xFFFFFFFFU)};
  comm.sum_each(halves);
  return static_cast<std::int64_t>((static_cast<std::uint64_t>(halves[0]) << 32) + halves[1]);
}

std::int64_t checksum(const std::string& text) {
  return static_cast<std::int64_t>(text_hash(text));
}

}  // namespace

void write_checked_file(const Comm& comm, const std::filesystem::path& path,
                        const std::string& header, std::span<const ArrayPart> arrays) {
  const auto my_rows = [](const ArrayPart& array) {
    return std::ssize(array.bytes) / 8 / array.columns;
  };
  const Slice text{"/header", 0, std::ssize(header), 0, H5T_NATIVE_UINT8};
  std::vector<Slice> slices;
  std::vector<std::int64_t> checksums;

  for (const ArrayPart& array : arrays) {
    slices.push_back({array.name, 0, comm.sum(my_rows(array)), array.columns, array.type});
    checksums.push_back(checksum(comm, array.bytes));
  }

  std::optional<Draft> draft;
  on_root(comm, [&] {
    Hdf5Layout layout(draft.emplace(path).path(), Hdf5Layout::Mode::create_checked);
    layout.set_attribute("/", "weft_format", {series_format});
    layout.add_dataset(text);
    layout.set_attribute(text.dataset, "checksum", {checksum(header)});
    for (std::size_t k = 0; k < slices.size(); ++k) {
      layout.add_dataset(slices[k]);
      layout.set_attribute(slices[k].dataset, "checksum", {checksums[k]});
    }
    layout.close();
  });
  const std::string draft_path = comm.broadcast(draft ? draft->path().string() : "");
  {
    Hdf5Filler filler(comm, draft_path, path);
    filler.write(text, text.type, header.data(), comm.is_root() ? text.rows : 0);
    for (std::size_t k = 0; k < slices.size(); ++k)
      filler.write(slices[k], arrays[k].type, arrays[k].bytes.data(), my_rows(arrays[k]));
    filler.flush();
  }
  comm.barrier();

  try {
    const CheckedFile written(comm, draft_path);
    for (const ArrayPart& array : arrays) written.verify(array);
  } catch (const Refusal&) {
    throw CollectiveError(
        ExitStatus::failed,
        path.string() +
            ": the new checkpoint did not read back as it was written, so the last one was kept; "
            "check the file system, and that all ranks share it");
  }
  on_root(comm, [&] { draft->commit(Durability::against_crashes); });
}

CheckedFile::CheckedFile(Comm comm, std::filesystem::path path)
    : comm_(std::move(comm)), path_(std::move(path)) {
  note_input(path_);
  refresh_folder_of(path_);
  file_ = H5Fopen(path_.c_str(), H5F_ACC_RDONLY, file_access());
  const std::optional<std::int64_t> format = whole_attribute(file_, "/", "weft_format");
  if (comm_.any(!format)) damaged("its HDF5 header");
  collectively(comm_, [&] { require_known_format(path_, *format); });

  bool is_sound = true;
  if (comm_.is_root()) {
    const Handle text = H5Dopen2(file_, "/header", H5P_DEFAULT);
    const std::int64_t size = H5Sget_simple_extent_npoints(Handle(H5Dget_space(text)));
    header_.resize(std::clamp<std::int64_t>(size, 0, static_cast<std::int64_t>(file_size(path_))));
    is_sound =
        size == std::ssize(header_) &&
        H5Dread(text, H5T_NATIVE_UINT8, H5S_ALL, H5S_ALL, H5P_DEFAULT, header_.data()) >= 0 &&
        whole_attribute(file_, "/header", "checksum") == checksum(header_);
  }
  if (comm_.any(!is_sound)) damaged("/header");
  header_ = comm_.broadcast(header_);
}

bool CheckedFile::has(const std::string& name) const {
  return comm_.any(H5Lexists(file_, name.c_str(), H5P_DEFAULT) > 0);
}

std::int64_t CheckedFile::rows(const std::string& name, int columns) const {
  const Handle space = H5Dget_space(Handle(H5Dopen2(file_, name.c_str(), H5P_DEFAULT)));
  Extent extent{};
  std::error_code error;
  const bool is_sound = H5Sget_simple_extent_ndims(space) == 2 &&
                        H5Sget_simple_extent_dims(space, extent.data(), nullptr) >= 0 &&
                        columns > 0 && std::cmp_equal(extent[1], columns) &&
                        extent[0] <= file_size(path_, error) / 8 / columns;
  if (comm_.any(!is_sound)) damaged(name);
  return static_cast<std::int64_t>(extent[0]);
}

std::vector<std::uint64_t> CheckedFile::read_block(const std::string& name, int columns,
                                                   hid_t type) const {
  const Blocks blocks(comm_, rows(name, columns));
  const auto count = static_cast<std::int64_t>(blocks.size());
  std::vector<std::uint64_t> words(count * columns);
  const Handle dataset = H5Dopen2(file_, name.c_str(), H5P_DEFAULT),
               in_file = H5Dget_space(dataset);
  select_rows(in_file, blocks.begin(), count, columns);
  const bool is_read = count == 0 || H5Dread(dataset, type, plain_space(count, columns), in_file,
                                             H5P_DEFAULT, words.data()) >= 0;
  const std::int64_t sum = checksum(comm_, std::as_bytes(std::span(words)));
  if (comm_.any(!is_read || whole_attribute(file_, name, "checksum") != sum)) damaged(name);
  return words;
}

void CheckedFile::damaged(const std::string& part) const {
  throw Refusal(fmt::format(
      "{}: this is damaged in {}, or not from weft; copy it again, or start the run afresh",
      path_.string(), part));
}

}  // namespace weft
