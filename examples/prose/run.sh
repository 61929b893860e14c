#!/usr/bin/env bash
# Trains the shipped models `prose` and `webnlg`, or the one for WebNLG 2017 of docs/results.md.
# Run it again and it goes on where it stopped.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
model=${1:-} work=${2:-$here/work}
if [[ ! $model =~ ^(prose|webnlg|2017)$ || ! -d ${G2T_DATA:-} ]]; then
  echo "usage: G2T_DATA=DIR run.sh prose|webnlg|2017 [WORK_DIR]" >&2
  echo "DIR holds rel2text/, and except for prose also webnlg/ (docs/install.md)." >&2
  exit 2
fi
"$here/../../.build/venv.sh"
PATH=$here/../../.venv/bin:$PATH
# Otherwise glibc returns the activations' memory at each step, and faults it in again.
export MALLOC_MMAP_THRESHOLD_=$((1 << 30)) MALLOC_TRIM_THRESHOLD_=$((1 << 32))

# stage NAME FLAGS...: trains on the corpus of that name, and writes $work/NAME.pt.
stage() {
  local name=$1 folder=$work/$1
  shift
  [ ! -e "$work/$name.pt" ] || return 0
  python "$here/corpus.py" "$name" --data "$G2T_DATA" --out "$folder/corpus"
  g2t prepare "$folder/corpus" --out "$folder/data" --lang en --merges 100
  echo "Training $name; the log is $folder/train.log" >&2
  # shellcheck disable=SC2046  # the recipe is a list of words
  fairseq-train "$folder/data" $(grep -v '^#' "$here/train.flags") --save-dir "$folder/model" \
    --disable-validation --save-interval-updates 40 --keep-interval-updates 1 "$@" \
    >> "$folder/train.log" 2>&1 || { tail -n 5 "$folder/train.log" >&2 && exit 1; }
  g2t export "$folder/model/checkpoint_last.pt" --out "$work/$name.pt"
}

[ "$model" = 2017 ] || stage base --max-update 280 --warmup-share 0.035 --decay-share 0
if [ "$model" = 2017 ]; then
  stage 2017 --max-update 1100 --decay-share 0.8 --style WebNLG --guard findings --learn-plans --augment 0 --dropout 0
elif [ "$model" = prose ]; then
  stage prose --finetune-from-model "$work/base.pt" --max-update 390 --decay-share 0.9
  model=planned
  stage planned --finetune-from-model "$work/prose.pt" --max-update 700 --decay-share 0.8
else
  stage webnlg --finetune-from-model "$work/base.pt" --max-update 230 --decay-share 0.9 --style WebNLG --guard findings
fi
echo "$work/$model.pt"
