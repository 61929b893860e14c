#!/usr/bin/env bash
# Puts spaCy's English model into .venv: from conda-forge if micromamba is here, or else from spaCy.
set -euo pipefail
cd "$(dirname "$0")/.."
site=$(.venv/bin/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
[ -d "$site/en_core_web_sm" ] && exit 0
if command -v micromamba > /dev/null; then
  prefix=$(mktemp -d)
  trap 'rm -rf "$prefix"' EXIT
  micromamba create --quiet --yes --no-deps --prefix "$prefix/model" --channel conda-forge \
    'spacy-model-en_core_web_sm=3.8'
  find "$prefix" -name 'en_core_web_sm*' -prune -type d -exec cp -R {} "$site" \;
else
  .venv/bin/python -m spacy download en_core_web_sm
fi
