#pragma once

#include <filesystem>

#include "framework/bodies/capture.hpp"

namespace weft {

/// A Biovision file, which has y up. Throws `InputError`.
Capture read_bvh(const std::filesystem::path& path);

}  // namespace weft
