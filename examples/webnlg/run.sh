#!/usr/bin/env bash
# Corpus, training, three texts a graph, scores. Run it again and it goes on where it stopped.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
commit=587fa698bec705efbefe72a235a6019c2b9b8b6c
url=${WEBNLG_URL:-https://gitlab.com/shimorina/webnlg-dataset/-/archive/$commit/webnlg-dataset-$commit.zip}

usage="usage: run.sh [--lang en|ru] [--data DIR_OR_ZIP] [--work DIR] [--updates N]
With neither --lang nor --data, it runs on a small built-in sample.
With --lang alone, it downloads WebNLG (25 MB, CC BY-NC-SA 4.0)."
fail() { echo "run.sh: $1" >&2 && exit 2; }

lang= data= work= updates=
while [ $# -gt 0 ]; do
  case $1 in
    -h | --help) echo "$usage" && exit 0 ;;
    --*=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" ;;
    --lang | --data | --work | --updates)
      [ $# -ge 2 ] || fail "$1 needs a value"
      printf -v "${1#--}" %s "$2"
      shift 2 ;;
    *) fail "unknown argument $1"$'\n'"$usage" ;;
  esac
done
[[ $lang =~ ^(en|ru|)$ ]] || fail "--lang is en or ru"
[[ $updates =~ ^([1-9][0-9]*|)$ ]] || fail "--updates is a positive number"
if [ -z "$lang$data" ]; then
  data=$here/sample work=${work:-$here/work/sample} updates=${updates:-120}
fi
work=${work:-$here/work/${lang:-own}} updates=${updates:-4000}

"$here/../../.build/venv.sh"
PATH=$here/../../.venv/bin:$PATH
mkdir -p "$work"

job="${lang:+--lang $lang }${data:+--data $data }--updates $updates"
if [ -e "$work/model/checkpoint_last.pt" ] && [ "$(cat "$work/job")" != "$job" ]; then
  fail "$work holds a run with $(cat "$work/job"); give those again, or another --work"
fi
echo "$job" > "$work/job"

if [ -z "$data" ]; then
  data=$work/webnlg.zip
  if [ ! -e "$data" ]; then
    curl --fail --location --output "$data.partial" "$url" ||
      fail "could not download $url; fetch it yourself and give it with --data"
    python -m zipfile --test "$data.partial" > /dev/null 2>&1 || fail "$url is not a zip file"
    mv "$data.partial" "$data"
  fi
fi

if [ ! -e "$work/model/checkpoint_last.pt" ]; then
  g2t prepare "$data" --out "$work/data" ${lang:+--lang "$lang"}
fi

if [ ! -e "$work/model/finished" ]; then
  # shellcheck disable=SC2046  # the recipe is a list of words
  fairseq-train "$work/data" $(grep -v '^#' "$here/train.flags") \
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
