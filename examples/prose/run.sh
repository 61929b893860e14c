#!/usr/bin/env bash
# Trains the shipped models `prose` and `webnlg`, or the one for WebNLG 2017 of docs/results.md.
# Run it again and it goes on where it stopped.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
model=${1:-} work=${2:-$here/work}
if [[ $model != prose && (! $model =~ ^(webnlg|2017)$ || ! -d ${G2T_DATA:-}) ]]; then
  echo "usage: [G2T_DATA=DIR] run.sh prose|webnlg|2017 [WORK_DIR]" >&2
  echo "Except for prose, DIR must hold rel2text/ and webnlg/ (docs/install.md)." >&2
  exit 2
fi
"$here/../../.build/venv.sh"
PATH=$here/../../.venv/bin:$PATH
# Otherwise glibc returns the activations' memory at each step, and faults it in again.
export MALLOC_MMAP_THRESHOLD_=$((1 << 30)) MALLOC_TRIM_THRESHOLD_=$((1 << 32))

benchmarked=(--style WebNLG --guard findings --learn-plans --augment 0)
case $model in # each of the first two makes one pass over its corpus
  prose) flags=(--max-update 1080 --guard literal) ;;
  webnlg) flags=(--max-update 1000 "${benchmarked[@]}") ;;
  2017) flags=(--max-update 1100 "${benchmarked[@]}") ;;
esac
folder=$work/$model
if [ ! -e "$folder.pt" ]; then
  python "$here/corpus.py" "$model" --data "${G2T_DATA:-.}" --out "$folder/corpus"
  g2t prepare "$folder/corpus" --out "$folder/data" --lang en --merges 100
  echo "Training $model; the log is $folder/train.log" >&2
  # shellcheck disable=SC2046  # the recipe is a list of words
  fairseq-train "$folder/data" $(grep -v '^#' "$here/train.flags") --save-dir "$folder/model" \
    --disable-validation --save-interval-updates 40 --keep-interval-updates 1 \
    --decay-share 0.8 --dropout 0 "${flags[@]}" \
    >> "$folder/train.log" 2>&1 || { tail -n 5 "$folder/train.log" >&2 && exit 1; }
  g2t export "$folder/model/checkpoint_last.pt" --out "$folder.pt"
fi
echo "$folder.pt"
