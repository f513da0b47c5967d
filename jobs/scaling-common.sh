# shellcheck shell=bash
# What the two scaling studies have in common.

jobs=$(dirname "${BASH_SOURCE[0]}")
runs=() after=afterok

# require_rank_counts USAGE RANKS...
require_rank_counts() {
  if [[ ! "${*:2} " =~ ^([1-9][0-9]*\ )+$ ]]; then
    echo "usage: $0 $1" >&2
    exit 2
  fi
}

# submit_run RANKS SCENE DIR [OPTION]...
submit_run() {
  local job
  job=$(sbatch --parsable --exclusive --ntasks="$1" "$jobs/run.sbatch" "$2" "$3/$1" "${@:4}")
  runs+=("$3/$1")
  after+=":${job%%;*}"
}

# submit_report DIR
submit_report() {
  # shellcheck disable=SC2016  # the job expands these
  printf '%s\n' '#!/usr/bin/env bash' 'exec srun "${WEFT:-weft}" scaling "$@"' |
    sbatch --job-name=weft-scaling --ntasks=1 --time=10 --dependency="$after" \
      --kill-on-invalid-dep=yes /dev/stdin -o "$1" "${runs[@]}"
}
