"""Sizes past which input is refused. docs/formats.md lists them for users."""

from g2t_fairseq.core.errors import InputError

TRIPLES = 10_000
MODEL_TRIPLES = 100  # in a graph that a model reads whole
NAME_CHARACTERS = 2_000
TEXT_CHARACTERS = 10_000  # in a reference or a sentence
DESCRIPTION_CHARACTERS = 1_000_000  # the largest graph needs this many
TEXTS = 100  # references, or descriptions, of one graph
NESTING = 50
LINE_CHARACTERS = 64_000_000  # JSON and XML are often saved as one line
ROW_CHARACTERS = 1_000_000  # in a typed line or a line of a table
INFLATION = 200  # how many times larger than its compressed form a file may be
ALWAYS_INFLATED = 5_000_000  # bytes: a small file may be as repetitive as it likes
SHEET_ROWS = 1_048_576  # as in Excel
COLUMNS = 2_000  # in a sheet
SENTENCES = 20_000  # in a text whose coherence is measured
ORDERED_SENTENCES = 30
GRID_CELLS = 5_000_000


def require_at_most(limit: int, count: int, what: str, where: object = "") -> None:
    """Refuse `count` of `what` if that is past the limit."""
    if count > limit:
        raise InputError(f"{count:,} {what}; the limit is {limit:,}", where)
