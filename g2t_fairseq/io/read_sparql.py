"""The results of a SPARQL SELECT query, as JSON, CSV or TSV.

Three variables such as ?s ?p ?o are triples. Otherwise the first variable is an entity and every
other a predicate. As on Wikidata's query service, ?cityLabel is the name of ?city.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import pyoxigraph

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.names import entity_name
from g2t_fairseq.core.record import Record, to_json
from g2t_fairseq.io.network import BLANK, Term, Value
from g2t_fairseq.io.rdf_network import LABEL, RdfNetwork
from g2t_fairseq.io.read_rdf import term_of
from g2t_fairseq.io.reading import Reading
from g2t_fairseq.io.tables import NAME_KEYS, loose_cells, read_rows, triple_columns, under_header

_NODE = re.compile(r"<?(https?://[^\s<>]+|_:\w+)>?")
_DATE_TIME = re.compile(r"-?\d+-\d\d-\d\dT[\d:]+Z?")


def is_sparql_table(head: Sequence[str]) -> bool:
    """Whether these first lines have variables for a header, or IRIs for subjects."""
    below = loose_cells(head[min(1, len(head) - 1)])
    for header, row in zip(loose_cells(head[0]), below, strict=True):
        if len(header) > 1 and all(re.fullmatch(r"\??\w+", name) for name in header):
            has_labels = any(re.search(r"[a-z]Label$", name) for name in header)
            by_iri = _NODE.fullmatch(row[0]) and not triple_columns(header)
            if by_iri or header[0].startswith("?") or (has_labels and _starts_well(header)):
                return True
    return False


def _starts_well(header: list[str]) -> bool:
    """A spreadsheet may have a column such as recordLabel too, but not for its first column."""
    return header[0].endswith("Label") or header[0] + "Label" in header


def is_sparql_json(value: dict[str, Any]) -> bool:
    """Whether a JSON object holds a query's results."""
    return isinstance(value.get("head"), dict) and ("results" in value or "boolean" in value)


def _term(cell: str) -> Term:
    if node := _NODE.fullmatch(cell):
        return node[1]
    text = entity_name(cell) if re.fullmatch(r'".*"(@[\w-]+|\^\^\S+)', cell) else cell
    return Value(text, datatype="dateTime" if _DATE_TIME.fullmatch(text) else "")


def read_sparql_table(lines: Iterable[str], reading: Reading) -> Iterator[Record]:
    """Results as CSV or TSV."""
    first, rest = read_rows(lines, reading)
    header = first[0][1] if first else []
    names = [name.lstrip("?") for name in header]
    rows = (
        {name: _term(cell) for name, cell in zip(names, cells, strict=False) if cell}
        for _, cells in under_header(header, chain(first[1:], rest))
    )
    return _records(names, rows, reading)


def sparql_json_records(value: dict[str, Any], reading: Reading, where: str) -> Iterator[Record]:
    """Results as JSON."""
    try:
        results: Any = pyoxigraph.parse_query_results(
            to_json(value), pyoxigraph.QueryResultsFormat.JSON
        )
        names = [variable.value for variable in getattr(results, "variables", ())]
        rows = [
            {name: term for name in names if (term := term_of(row[name]))}
            for row in (results if names else ())
        ]
    except SyntaxError as error:
        raise InputError(f"broken SPARQL results: {error.msg}", where) from None
    return _records(names, rows, reading)


def _records(
    names: list[str], rows: Iterable[dict[str, Term]], reading: Reading
) -> Iterator[Record]:
    network = RdfNetwork(reading)
    extras = {name + ending for name in names for ending in ("Description", "AltLabel")}
    variables = [name.removesuffix("Label") or name for name in names if name not in extras]
    variables = list(dict.fromkeys(variables))
    columns = triple_columns(variables)
    subject_variable = (reading.subject_column or "".join(variables[:1])).lstrip("?")
    if variables and subject_variable not in variables:
        cause = f"no variable {subject_variable}; there are {', '.join(variables)}"
        raise InputError(cause, reading.name)
    for row in rows:
        terms = {name: term for name in variables if (term := _named(row, name, network))}
        if columns:
            subject, predicate, obj = (terms.get(variables[column]) for column in columns)
            links = [(predicate, obj)]
        else:
            subject = terms.pop(subject_variable, None)
            links = [(LABEL if name in NAME_KEYS else name, term) for name, term in terms.items()]
        if isinstance(subject, Value):  # an entity that is given by its name alone
            network.add(BLANK + subject.text, LABEL, subject)
            subject = BLANK + subject.text
        for predicate, obj in links:
            if subject and predicate and obj:
                network.add(
                    subject, predicate if isinstance(predicate, str) else predicate.text, obj
                )
            else:
                reading.leave_out("with an unbound variable", reading.name)
    return network.records() if columns else network.records(one_graph=0)


def _named(row: dict[str, Term], variable: str, network: RdfNetwork) -> Term | None:
    """The variable's term, whose label the network is told."""
    term, label = row.get(variable), row.get(variable + "Label")
    # The label service gives an item that has no label its id.
    if isinstance(term, str) and isinstance(label, Value) and not re.fullmatch(r"Q\d+", label.text):
        network.add(term, LABEL, label)
    return term or label
