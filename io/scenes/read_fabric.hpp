#pragma once

#include "framework/core/setting.hpp"
#include "framework/model/fabric.hpp"

namespace weft {

/// A preset's name, or a table, which may start from a `preset`.
Fabric read_fabric(const Setting& setting);

}  // namespace weft
