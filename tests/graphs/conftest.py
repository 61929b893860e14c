import pytest

from g2t_fairseq import read_graphs
from g2t_fairseq.core.graph import named


@pytest.fixture
def read(tmp_path):
    """Saves a text under a name, and gives its records."""

    def of(name, text, **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return list(read_graphs(tmp_path / name, **options))

    return of


@pytest.fixture
def facts(read):
    """The same, but gives each record's facts as lines of `subject | predicate | object`."""

    def of(name, text, **options):
        records = read(name, text, **options)
        return [[" | ".join(fact) for fact in named(record.triples)] for record in records]

    return of
