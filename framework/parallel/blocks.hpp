#pragma once

#include <algorithm>
#include <cstdint>

#include "framework/parallel/comm.hpp"

namespace weft {

/// The ids from 0 to a count, dealt to the ranks in order, in nearly equal runs. An id's home is
/// where any rank can ask about it, and where it goes to be written.
class Blocks {
 public:
  Blocks(const Comm& comm, std::int64_t count)
      : count_(count),
        length_(std::max<std::int64_t>(1, (count + comm.size() - 1) / comm.size())),
        rank_(comm.rank()) {}

  int home(std::int64_t id) const { return static_cast<int>(id / length_); }
  /// This rank's ids.
  std::int64_t begin() const { return std::min(count_, length_ * rank_); }
  std::int64_t end() const { return std::min(count_, length_ * (rank_ + 1)); }
  std::size_t size() const { return end() - begin(); }

 private:
  std::int64_t count_, length_;
  int rank_;
};

}  // namespace weft
