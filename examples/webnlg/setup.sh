# What run.sh needs around its commands: its options, the Python environment, a work folder of its
# own, the corpus, and a log. run.sh sources this file.

usage="usage: run.sh [--lang en|ru] [--data DIR_OR_ZIP] [--work DIR] [--updates N]
       run.sh --study --lang en|ru [the same] [--rows NAME,...] [--jobs N]
       run.sh --tables [--lang en|ru] [--data DIR_OR_ZIP] [--work DIR] [--plot FILE.svg]
With --lang, it trains a new model on --data, or else downloads WebNLG (25 MB, CC BY-NC-SA 4.0).
Without, it fine-tunes the small English model on --data, or else on a built-in sample.
--study trains and generates for every row of docs/results.md, --jobs models at a time.
--tables scores the results that come with the project, or those of the study in --work.
The commands and all that they print are kept in run.log in the work folder."

fail() { echo "run.sh: $1" >&2 && exit 2; }

read_options() {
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
  [ -n "$lang" ] || [ $mode != study ] || fail "--study needs --lang"
  [ -z "$data" ] || [ -e "$data" ] || fail "$data: no such file or folder"
}

choose_defaults() {
  # shellcheck disable=SC2207  # the recipe is a list of words
  recipe=($(grep -v '^#' "$here/train.flags")) codes=($(grep -v '^#' "$here/codes.flags"))
  results=${work:-$here}/results
  if [ $mode = tables ]; then
    work=${work:-$here/work}
  elif [ $mode = study ]; then
    work=${work:-$here/work/study-$lang}
  elif [ -n "$lang" ]; then
    [[ ${recipe[*]} =~ --max-update\ ([0-9]+) ]]
    work=${work:-$here/work/$lang} updates=${updates:-${BASH_REMATCH[1]}}
  elif [ -n "$data" ]; then
    work=${work:-$here/work/own} updates=${updates:-200}
  else
    data=$here/sample work=${work:-$here/work/sample} updates=${updates:-30}
  fi
}

# The lock belongs to descriptor 9, so it ends with the last process of this run, however that ends.
lock_work_folder() {
  exec 9> "$work/lock"
  python -c 'import fcntl; fcntl.flock(9, fcntl.LOCK_EX | fcntl.LOCK_NB)' 2> /dev/null ||
    fail "another run is using $work; wait for it, or give another --work"
}

training_has_started() {
  local checkpoint
  for checkpoint in "$work"/*/checkpoint_last.pt; do [ ! -e "$checkpoint" ] || return 0; done
  return 1
}

# remember FILE VALUE COMPLAINT: once training has started, the value may no longer change.
remember() {
  if training_has_started && [ -e "$work/$1" ] && [ "$(< "$work/$1")" != "$2" ]; then fail "$3"; fi
  echo "$2" > "$work/$1"
}

download_webnlg() {
  local commit=587fa698bec705efbefe72a235a6019c2b9b8b6c
  local url=https://gitlab.com/shimorina/webnlg-dataset/-/archive/$commit/webnlg-dataset-$commit.zip
  url=${WEBNLG_URL:-$url} data=$work/webnlg.zip
  [ ! -e "$data" ] || return 0
  echo "Downloading WebNLG" >&2
  curl --fail --location --progress-bar --output "$data.partial" "$url" ||
    fail "could not download $url; fetch it yourself and give it with --data"
  python -m zipfile --test "$data.partial" > /dev/null 2>&1 || fail "$url is not a zip file"
  mv "$data.partial" "$data"
}

# Of the files that `g2t prepare` reads. The work folder may lie among them, and is passed over.
data_checksum() {
  [ -d "$data" ] || { cksum < "$data" && return; }
  local prepared
  prepared=$(cd "$work" && pwd -P)/data
  find -L "$(cd "$data" && pwd -P)" -path "$prepared" -prune -o -type f \( -iname '*.xml' \
    -o -iname train.jsonl -o -iname dev.jsonl -o -iname test.jsonl \) -exec cksum {} + |
    cut -d ' ' -f 1,2 | sort | cksum
}

# Of fairseq's log, shows how far training is: in place on a terminal, and else at each tenth.
show_progress() {
  local line shown=0 tenth report
  while IFS= read -r line; do
    [[ $line =~ train_inner.*\ loss=([^,]+).*num_updates=([0-9]+) ]] || continue
    report="  update ${BASH_REMATCH[2]} of $updates, loss ${BASH_REMATCH[1]}"
    tenth=$((10 * BASH_REMATCH[2] / updates))
    if [ "$tenth" -gt "$shown" ]; then
      printf '%-50s\n' "$report" && shown=$tenth
    elif [ -t 1 ]; then
      printf '%-50s\r' "$report"
    fi
  done
}

step() {
  echo "$1" >&2
  shift
  { printf '$' && printf ' %q' "$@" && echo; } >> "$work/run.log"
  PYTHONUNBUFFERED=1 "$@" 2>&1 | tee -a "$work/run.log" | show_progress >&2 && return
  tail -n 15 "$work/run.log" >&2
  fail "$1 failed; the whole log is $work/run.log"
}

test_splits() {
  if [ -e "$work/data/test_seen.jsonl" ]; then
    echo test_seen test_unseen
  elif [ -e "$work/data/test.jsonl" ]; then
    echo test
  else
    echo dev
  fi
}

show_first_graph() {
  printf '\nAll texts are in %s. The first graph and its texts:\n' "$1"
  grep -E $'^[SD]-0\t' "$1" | sed $'s/.*\t/  /'
  echo
}

read_options "$@"
choose_defaults
"$here/../../.build/venv.sh" ${plot:+plot}
PATH=$here/../../.venv/bin:$PATH
mkdir -p "$work"
if [ $mode != tables ]; then
  lock_work_folder
  job="${lang:+--lang $lang }${data:+--data $data }${updates:+--updates $updates}"
  remember job "$job" \
    "$work holds a run with $(cat "$work/job" 2> /dev/null); give those again, or another --work"
fi
[ -n "$data" ] || download_webnlg
if [ $mode != tables ]; then
  remember checksum "$(data_checksum)" \
    "$data has changed since training began in $work; delete that folder, or give another --work"
fi
