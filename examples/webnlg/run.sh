#!/usr/bin/env bash
# From a corpus to scores: prepare, train, write three texts for each graph, and score them.
# Run it again and it goes on where it stopped. `run.sh --help` lists the options.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# Sets $mode, $lang, $data, $work and $updates. `step TITLE COMMAND...` runs a command into the log.
source "$here/setup.sh"

if [ "$mode" = tables ]; then
  exec python "$here/tables.py" --data "$data" --results "$results" \
    ${lang:+--lang "$lang"} ${plot:+--plot "$plot"}
fi

if ! training_has_started; then
  if [ -n "$lang" ]; then
    step "Preparing the corpus" g2t prepare "$data" --out "$work/data" --lang "$lang"
    if [ "$mode-$lang" = study-ru ]; then
      step "Preparing it as the paper did" \
        g2t prepare "$data" --out "$work/unlinked" --lang ru --no-links
    fi
  else
    step "Copying the shipped model" g2t export compact --out "$work/english.pt"
    step "Preparing the corpus" g2t prepare "$data" --out "$work/data" --model "$work/english.pt"
  fi
fi

if [ "$mode" = study ]; then
  python "$here/study.py" --work "$work" --lang "$lang" \
    ${updates:+--updates "$updates"} ${jobs:+--jobs "$jobs"} ${rows:+--rows "$rows"}
  exec python "$here/tables.py" --data "$data" --results "$work/results" --lang "$lang"
fi

if [ ! -e "$work/model/finished" ]; then
  [ -n "$lang" ] || recipe+=(--finetune-from-model "$work/english.pt" --lr 0.0005)
  step "Training for $updates updates" \
    fairseq-train "$work/data" "${recipe[@]}" --max-update "$updates" --save-dir "$work/model" \
    --no-epoch-checkpoints --log-format simple --log-interval 10
  touch "$work/model/finished"
fi
trained=$work/model/checkpoint_last.pt

if [ -n "$lang" ]; then
  updates=$(((updates + 4) / 5))
  if [ ! -e "$work/codes/finished" ]; then
    step "Training the codes for $updates updates" \
      fairseq-train "$work/data" "${recipe[@]}" "${codes[@]}" --finetune-from-model "$trained" \
      --max-update "$updates" --save-dir "$work/codes" \
      --no-epoch-checkpoints --log-format simple --log-interval 10
    touch "$work/codes/finished"
  fi
  trained=$work/codes/checkpoint_last.pt
fi

for split in $(test_splits); do
  if [ ! -e "$work/$split.out" ]; then
    step "Describing the graphs of $split" \
      fairseq-generate "$work/data" --user-dir g2t_fairseq --path "$trained" \
      --gen-subset "$split" --sampling-latent --nbest 3 --results-path "$work/generating"
    mv "$work/generating/generate-$split.txt" "$work/$split.out"
    rmdir "$work/generating"
  fi
  show_first_graph "$work/$split.out"
  g2t score --hyp "$work/$split.out" --ref "$work/data/$split.jsonl"
done
