#!/usr/bin/env bash
# Submits four touching sheets that grow with the ranks, into DIR/RANKS, and then a report into DIR.
#
#   jobs/weak-scaling.sh DIR RANKS...
#
# Each rank gets VERTICES_PER_RANK (4000). Variables such as SBATCH_PARTITION reach every job.
set -euo pipefail
# shellcheck source=jobs/scaling-common.sh
source "$(dirname "$0")/scaling-common.sh"

require_rank_counts "DIR RANKS..." "${@:2}"
for ranks in "${@:2}"; do
  side=$(awk -v count=$((ranks * ${VERTICES_PER_RANK:-4000} / 4)) 'BEGIN { print int(sqrt(count) + 0.5) }')
  size=$((side - 1))e-2
  submit_run "$ranks" "$jobs/../configs/weak-scaling.toml" "$1" \
    --set "cloth.0.grid={size=[$size,$size],vertices=[$side,$side]}"
done
submit_report "$1"
