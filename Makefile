.PHONY: test lint setup

test: setup
	.venv/bin/python -m pytest

lint: setup
	.venv/bin/ruff check . .build
	.venv/bin/ruff format --check . .build
	.venv/bin/mypy

setup:
	@.build/venv.sh dev
