.PHONY: test lint gpu-check setup parser

test: setup parser
	OMP_NUM_THREADS=1 .venv/bin/python -m pytest --numprocesses 2 --dist worksteal

lint: setup
	.venv/bin/ruff check . .build
	.venv/bin/ruff format --check . .build
	.venv/bin/mypy

gpu-check: setup
	@.venv/bin/python -c 'import sys, torch; \
	  torch.cuda.is_available() or sys.exit(f"torch {torch.__version__} sees no GPU"); \
	  print(torch.cuda.get_device_name(), "with torch", torch.__version__)'
	.venv/bin/python -m pytest -m cuda tests/tasks tests/models
	.venv/bin/python -m benchmarks.speed.compact --only train --corpus examples/prose/data

setup:
	@.build/venv.sh dev,coherence,plot

parser: setup
	@.build/parser.sh
