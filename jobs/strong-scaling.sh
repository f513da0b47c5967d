#!/usr/bin/env bash
# Submits one scene on several rank counts, into DIR/RANKS, and then a report into DIR.
#
#   jobs/strong-scaling.sh SCENE DIR RANKS...
#
# Variables such as SBATCH_PARTITION and SBATCH_TIMELIMIT reach every job.
set -euo pipefail
# shellcheck source=jobs/scaling-common.sh
source "$(dirname "$0")/scaling-common.sh"

require_rank_counts "SCENE DIR RANKS..." "${@:3}"
for ranks in "${@:3}"; do
  submit_run "$ranks" "$1" "$2"
done
submit_report "$2"
