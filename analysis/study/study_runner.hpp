#pragma once

#include <span>

#include "analysis/study/study.hpp"
#include "io/json.hpp"
#include "io/output/output_folder.hpp"

namespace weft {

/// Does one run in a process of its own, so that a crash or a hang costs only that run, and
/// measures it. What an earlier call has finished is not repeated, and what it left is resumed. The
/// result has a `status` of "done", "failed", "refused" or "timed out". Throws a `resumable`
/// `Error` on a signal to stop.
Json carry_out(const Study& study, const StudyRun& run, OutputFolder& output, bool retry);

/// Runs another of weft's commands with --overwrite, and keeps its log in a subfolder, unless that
/// shows that the same command has succeeded. `sources` says how its input files were made, so that
/// it runs again when they were made otherwise. A `run` into that subfolder which was stopped by
/// a signal or its wall limit is resumed. Throws `Error` if the command does not succeed.
void carry_out_once(const Study& study, int ranks, Words arguments, OutputFolder& output,
                    const std::string& subfolder, const Words& sources = {});

/// Throws the message, for runs that cannot be compared because some are not done. If one of them
/// was refused, this is bad input too, and the message also gives the reason.
[[noreturn]] void fail_to_compare(std::span<const Json> outcomes, const std::string& message);

}  // namespace weft
