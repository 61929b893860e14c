#!/usr/bin/env bash
# Trains the learned checker. Run it again and it goes on where it stopped.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=${1:-$here/work}
if [[ ! -d ${G2T_DATA:-} ]]; then
  echo "usage: G2T_DATA=DIR run.sh [WORK_DIR] [FAIRSEQ_FLAG...]" >&2
  echo "DIR holds rel2text/ (docs/install.md)." >&2
  exit 2
fi
"$here/../../.build/venv.sh"
PATH=$here/../../.venv/bin:$PATH
# Otherwise glibc returns the activations' memory at each step, and faults it in again.
export MALLOC_MMAP_THRESHOLD_=$((1 << 30)) MALLOC_TRIM_THRESHOLD_=$((1 << 32))

python "$here/corpus.py" --data "$G2T_DATA" --out "$work"
echo "Training; the log is $work/train.log" >&2
# shellcheck disable=SC2046  # the recipe is a list of words
fairseq-train "$work" --user-dir "$here/training" $(grep -v '^#' "$here/train.flags") \
  --save-dir "$work/model" "${@:2}" >> "$work/train.log" 2>&1 ||
  { tail -n 5 "$work/train.log" >&2 && exit 1; }
python "$here/export.py" "$work/model/checkpoint_last.pt" "$work/checker.safetensors"
echo "$work/checker.safetensors"
