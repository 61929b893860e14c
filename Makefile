.PHONY: test lint setup parser

test: setup parser
	.venv/bin/python -m pytest

lint: setup
	.venv/bin/ruff check . .build
	.venv/bin/ruff format --check . .build
	.venv/bin/mypy

setup:
	@.build/venv.sh dev,coherence

parser: setup
	@.build/parser.sh
