#!/usr/bin/env bash
# Corpus, training, three texts a graph, scores. Run it again and it goes on where it stopped.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
commit=587fa698bec705efbefe72a235a6019c2b9b8b6c
url=${WEBNLG_URL:-https://gitlab.com/shimorina/webnlg-dataset/-/archive/$commit/webnlg-dataset-$commit.zip}

usage="usage: run.sh [--lang en|ru] [--data DIR_OR_ZIP] [--work DIR] [--updates N]
       run.sh --study --lang en|ru [the same] [--rows NAME,...] [--jobs N]
       run.sh --tables [--lang en|ru] [--data DIR_OR_ZIP] [--work DIR] [--plot FILE.svg]
With --lang, it trains a new model on --data, or else downloads WebNLG (25 MB, CC BY-NC-SA 4.0).
Without, it fine-tunes the English model on --data, or else on a small built-in sample.
--study trains and generates for every row of docs/results.md, --jobs models at a time.
--tables scores the results that come with the project, or those of the study in --work."
fail() { echo "run.sh: $1" >&2 && exit 2; }

mode=single lang= data= work= updates= rows= jobs= plot=
while [ $# -gt 0 ]; do
  case $1 in
    -h | --help) echo "$usage" && exit 0 ;;
    --*=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" ;;
    --study | --tables) mode=${1#--} && shift ;;
    --lang | --data | --work | --updates | --rows | --jobs | --plot)
      [ $# -ge 2 ] || fail "$1 needs a value"
      printf -v "${1#--}" %s "$2"
      shift 2 ;;
    *) fail "unknown argument $1"$'\n'"$usage" ;;
  esac
done
[[ $lang =~ ^(en|ru|)$ ]] || fail "--lang is en or ru"
[[ $updates =~ ^([1-9][0-9]*|)$ ]] || fail "--updates is a positive number"
[[ $jobs =~ ^([1-9][0-9]*|)$ ]] || fail "--jobs is a positive number"
[ -z "$rows$jobs" ] || [ $mode = study ] || fail "--rows and --jobs go with --study"
[ -z "$plot" ] || [ $mode = tables ] || fail "--plot goes with --tables"
results=${work:-$here}/results
if [ $mode = tables ]; then
  work=${work:-$here/work}
elif [ $mode = study ]; then
  [ -n "$lang" ] || fail "--study needs --lang"
  work=${work:-$here/work/study-$lang} updates=${updates:-4000}
elif [ -n "$lang" ]; then
  work=${work:-$here/work/$lang} updates=${updates:-5000}
elif [ -n "$data" ]; then
  work=${work:-$here/work/own} updates=${updates:-200}
else
  data=$here/sample work=${work:-$here/work/sample} updates=${updates:-30}
fi

"$here/../../.build/venv.sh" ${plot:+plot}
PATH=$here/../../.venv/bin:$PATH
mkdir -p "$work"

started=
for checkpoint in "$work"/*/checkpoint_last.pt; do [ ! -e "$checkpoint" ] || started=yes; done
if [ $mode != tables ]; then
  job="${lang:+--lang $lang }${data:+--data $data }--updates $updates"
  if [ -n "$started" ] && [ "$(cat "$work/job")" != "$job" ]; then
    fail "$work holds a run with $(cat "$work/job"); give those again, or another --work"
  fi
  echo "$job" > "$work/job"
fi

if [ -z "$data" ]; then
  data=$work/webnlg.zip
  if [ ! -e "$data" ]; then
    curl --fail --location --output "$data.partial" "$url" ||
      fail "could not download $url; fetch it yourself and give it with --data"
    python -m zipfile --test "$data.partial" > /dev/null 2>&1 || fail "$url is not a zip file"
    mv "$data.partial" "$data"
  fi
fi

tables=(python "$here/tables.py" --data "$data" ${lang:+--lang "$lang"} ${plot:+--plot "$plot"})
[ $mode != tables ] || exec "${tables[@]}" --results "$results"

if [ -z "$started" ]; then
  if [ -n "$lang" ]; then
    g2t prepare "$data" --out "$work/data" --lang "$lang"
  else
    g2t export --out "$work/english.pt"
    g2t prepare "$data" --out "$work/data" --model "$work/english.pt"
  fi
fi

if [ $mode = study ]; then
  python "$here/study.py" --work "$work" --lang "$lang" --updates "$updates" \
    ${jobs:+--jobs "$jobs"} ${rows:+--rows "$rows"}
  exec "${tables[@]}" --results "$work/results"
fi

if [ ! -e "$work/model/finished" ]; then
  start=()
  [ -n "$lang" ] || start=(--finetune-from-model "$work/english.pt" --lr 0.0005)
  # shellcheck disable=SC2046  # the recipe is a list of words
  fairseq-train "$work/data" $(grep -v '^#' "$here/train.flags") ${start[@]+"${start[@]}"} \
    --max-update "$updates" --save-dir "$work/model" --no-epoch-checkpoints \
    --log-format simple --log-interval 50 --log-file "$work/train.log" >&2
  touch "$work/model/finished"
fi

splits=dev
[ ! -e "$work/data/test.jsonl" ] || splits=test
[ ! -e "$work/data/test_seen.jsonl" ] || splits="test_seen test_unseen"
for split in $splits; do
  if [ ! -e "$work/$split.out" ]; then
    fairseq-generate "$work/data" --user-dir g2t_fairseq --path "$work/model/checkpoint_last.pt" \
      --gen-subset "$split" --sampling-latent --nbest 3 > "$work/$split.partial"
    mv "$work/$split.partial" "$work/$split.out"
  fi
  echo && echo "$split: all texts are in $work/$split.out"
  grep -E $'^[SD]-0\t' "$work/$split.out" | sed $'s/.*\t/  /'
  g2t score --hyp "$work/$split.out" --ref "$work/data/$split.jsonl"
done
