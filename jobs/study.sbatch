#!/usr/bin/env bash
# One scene with many settings, as a job array.
#
#   sbatch --array=1-4 --ntasks=8 jobs/study.sbatch SCENE SETTINGS DIR
#
# Task N runs into DIR/N, with the Nth line of SETTINGS that is not blank or a comment. A line holds
# KEY=VALUE words with no space in them; see study.txt. A task that runs out of time requeues
# itself, and submitting the array again finishes whatever is left. See run.sbatch for WEFT and
# SLURM_MPI_TYPE.
#SBATCH --job-name=weft-study
#SBATCH --time=12:00:00
#SBATCH --signal=USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

if (($# != 3)) || [[ ! -v SLURM_ARRAY_TASK_ID || ! -f $2 ]]; then
  echo "usage: sbatch --array=1-N [OPTIONS] study.sbatch SCENE SETTINGS DIR" >&2
  exit 2
fi
task=$SLURM_ARRAY_TASK_ID folder=$3/$SLURM_ARRAY_TASK_ID
mapfile -t lines < <(LC_ALL=C sed '1s/^\xEF\xBB\xBF//' <"$2" | tr '\r' '\n' | grep -avE '^\s*(#|$)')
if ((task < 1 || task > ${#lines[@]})); then
  echo "$2: there are no settings for task $task; use --array=1-${#lines[@]}" >&2
  exit 2
fi
read -ra words <<<"${lines[task - 1]}"
for word in "${words[@]}"; do
  key=${word%%=*}
  if [[ ${key,,} == *plugins* ]]; then
    echo "$2: a file of settings cannot load a library; put its folder on WEFT_PLUGIN_PATH" >&2
    exit 2
  fi
done

# Why the run ended is read from run.json. srun reports the worst status of all tasks, and a signal
# to any of them hides weft's own. A record that this job has not rewritten says nothing about it.
record_id() { stat -c '%i %y' "$folder/run.json" 2>/dev/null || true; }
before=$(record_id) status=0
trap : USR1
if [[ -e $folder/checkpoint.h5 ]]; then
  srun "${WEFT:-weft}" resume "$folder" || status=$?
else
  srun "${WEFT:-weft}" run "$1" -o "$folder" "${words[@]/#/--set=}" || status=$?
fi
if [[ $(record_id) != "$before" ]]; then
  if grep -q '"status": *"done"' "$folder/run.json"; then exit 0; fi
  grep -q '"status": *"stopped"' "$folder/run.json" || exit "$status"
elif [[ -e $folder/run.json ]] || ((status != 75)); then
  exit "$status" # Otherwise it was stopped while it was sewing, before it had a record.
fi
scontrol requeue "${SLURM_ARRAY_JOB_ID}_$task" # Slurm ignores this for a job that was cancelled.
exit 75
