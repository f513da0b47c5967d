#!/usr/bin/env bash
# One run. Options of sbatch override the lines below.
#
#   sbatch --ntasks=64 jobs/run.sbatch SCENE DIR [--set KEY=VALUE]...
#
# WEFT names the program, if it is not on the PATH. If Slurm's default MPI plugin is not the one
# for your MPI, set SLURM_MPI_TYPE too, for instance to pmix.
#SBATCH --job-name=weft
#SBATCH --time=12:00:00
#SBATCH --signal=USR1@300
set -euo pipefail

if (($# < 2)); then
  echo "usage: sbatch [OPTIONS] run.sbatch SCENE DIR [--set KEY=VALUE]..." >&2
  exit 2
fi
exec srun "${WEFT:-weft}" run "$1" -o "$2" "${@:3}"
