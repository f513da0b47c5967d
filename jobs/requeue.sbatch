#!/usr/bin/env bash
# A run that goes back into the queue until it is done.
#
#   sbatch --ntasks=64 jobs/requeue.sbatch SCENE DIR [--set KEY=VALUE]...
#
# Five minutes before the time limit Slurm signals weft, which writes a checkpoint and exits with
# 75. If DIR has a checkpoint, for that reason or after a node has failed, the job goes on from it,
# and the other arguments are not used. See run.sbatch for WEFT and SLURM_MPI_TYPE.
#SBATCH --job-name=weft
#SBATCH --time=12:00:00
#SBATCH --signal=USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

if (($# < 2)); then
  echo "usage: sbatch [OPTIONS] requeue.sbatch SCENE DIR [--set KEY=VALUE]..." >&2
  exit 2
fi
status=0
if [[ -e $2/checkpoint.h5 ]]; then
  srun "${WEFT:-weft}" resume "$2" || status=$?
else
  srun "${WEFT:-weft}" run "$1" -o "$2" "${@:3}" || status=$?
fi
# Slurm ignores this for a job that was cancelled.
if ((status == 75)); then scontrol requeue "$SLURM_JOB_ID"; fi
exit "$status"
