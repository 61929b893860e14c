#!/usr/bin/env bash
# Makes .venv at the project's root, or brings it up to date. The argument names setup.py's extras.
set -euo pipefail
cd "$(dirname "$0")/.."
target=".${1:+[$1]}"
wanted="$(cat setup.py constraints.txt | cksum) $PWD"
grep -qsF "$wanted ${1:-}" .venv/installed && exit 0

supported() {
  "$1" -c 'import sys; sys.exit(not (3, 10) <= sys.version_info[:2] <= (3, 12))' 2>/dev/null
}

if ! supported .venv/bin/python || [ ! -x .venv/bin/pip ]; then
  found=
  for python in ${PYTHON:-python3 python3.12 python3.11 python3.10}; do
    if supported "$python"; then found=$python && break; fi
  done
  if [ -z "$found" ]; then
    echo "Install Python 3.10, 3.11 or 3.12, or set PYTHON to one: fairseq needs it." >&2
    exit 2
  fi
  if ! "$found" -m venv --clear .venv; then
    echo "Install Python's venv module: on Debian and Ubuntu, apt install python3-venv." >&2
    exit 2
  fi
fi

echo "Installing into $PWD/.venv; the first time, fairseq takes a few minutes to compile." >&2
.venv/bin/python -m pip install --quiet --constraint constraints.txt --editable "$target" >&2
echo "$wanted ${1:-}" >> .venv/installed
