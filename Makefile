.PHONY: test lint setup parser

test: setup parser
	OMP_NUM_THREADS=1 .venv/bin/python -m pytest --numprocesses 2

lint: setup
	.venv/bin/ruff check . .build
	.venv/bin/ruff format --check . .build
	.venv/bin/mypy

setup:
	@.build/venv.sh dev,coherence,plot

parser: setup
	@.build/parser.sh
