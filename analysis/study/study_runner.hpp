#pragma once

#include "analysis/study/study.hpp"
#include "io/json.hpp"

namespace weft {

/// Does one run in a process of its own, so that a crash or a hang costs only that run, and
/// measures it. What an earlier call has finished is not repeated, and what it left is resumed. The
/// result has a `status` of "done", "failed", "refused" or "timed out". Throws a `resumable`
/// `Error` on a signal to stop.
Json carry_out(const Study& study, const StudyRun& run, const std::filesystem::path& runs_folder,
               bool retry);

}  // namespace weft
