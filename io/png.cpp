#include "io/png.hpp"

#include <png.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "framework/core/error.hpp"
#include "io/files.hpp"

namespace weft {
namespace {

constexpr png_uint_32 widest = 8192;

template <class Sample>
std::string encode(const Image& image, png_uint_32 format) {
  std::vector<Sample> samples(image.values.size());
  std::ranges::transform(image.values, samples.begin(), [](float value) {
    return static_cast<Sample>(
        std::lround(std::clamp(value, 0.0F, 1.0F) * std::numeric_limits<Sample>::max()));
  });
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = image.width;
  png.height = image.height;
  png.format = format;
  png_alloc_size_t size = 2 * sizeof(Sample) * samples.size() + 4096;
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&png, bytes.data(), &size, 0, samples.data(), 0, nullptr) == 0)
    throw RunError(std::string("a picture cannot be encoded: ") + png.message);
  bytes.resize(size);
  return bytes;
}

template <class Sample>
bool decode(png_image& png, png_uint_32 format, Image& image) {
  std::vector<Sample> samples(image.values.size());
  png.format = format;
  if (png_image_finish_read(&png, nullptr, samples.data(), 0, nullptr) == 0) return false;
  std::ranges::transform(samples, image.values.begin(),
                         [](float sample) { return sample / std::numeric_limits<Sample>::max(); });
  return true;
}

}  // namespace

std::string png_bytes(const Image& image) {
  return image.channels == 1 ? encode<png_uint_16>(image, PNG_FORMAT_LINEAR_Y)
                             : encode<png_byte>(image, PNG_FORMAT_RGB);
}

Image read_png(const std::filesystem::path& path) {
  const std::string bytes = read_file(path, 1U << 30);
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  if (png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()) != 0) {
    if (std::max(png.width, png.height) > widest) {
      png_image_free(&png);
      throw InputError(path.string() + ": this is over 8192 pixels across; scale it down");
    }
    Image image{static_cast<int>(png.width), static_cast<int>(png.height)};
    const bool is_deep = (png.format & PNG_FORMAT_FLAG_LINEAR) != 0;
    if (is_deep ? decode<png_uint_16>(png, PNG_FORMAT_LINEAR_Y, image)
                : decode<png_byte>(png, PNG_FORMAT_GRAY, image))
      return image;
  }
  throw InputError(path.string() + ": " + png.message + "; give a PNG picture");
}

}  // namespace weft
