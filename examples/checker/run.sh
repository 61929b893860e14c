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

# stage NUMBER FLAGS...: trains on that stage's examples.
stage() {
  local folder=$work/$1
  python "$here/corpus.py" "$1" --data "$G2T_DATA" --out "$folder"
  echo "Training stage $1; the log is $folder/train.log" >&2
  # shellcheck disable=SC2046  # the recipe is a list of words
  fairseq-train "$folder" --user-dir "$here/training" $(grep -v '^#' "$here/train.flags") \
    --save-dir "$folder/model" "${@:2}" >> "$folder/train.log" 2>&1 ||
    { tail -n 5 "$folder/train.log" >&2 && exit 1; }
}

stage 1 --max-update 1400 --max-epoch 1 "${@:2}"
stage 2 --finetune-from-model "$work/1/model/checkpoint_last.pt" --max-update 500 --lr 0.00025 "${@:2}"
python "$here/export.py" "$work/2/model/checkpoint_last.pt" "$work/2.safetensors"
stage 3 --start "$work/2.safetensors" --max-update 1000 --lr 0.0004 "${@:2}"
python "$here/export.py" "$work/3/model/checkpoint_last.pt" "$work/checker.safetensors"
echo "$work/checker.safetensors"
