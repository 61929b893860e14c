"""The results of a SPARQL SELECT query, as JSON, CSV or TSV.

Three variables such as ?s ?p ?o are triples. Otherwise the first variable is an entity and every
other a predicate. As on Wikidata's query service, ?cityLabel is the name of ?city.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Any

import pyoxigraph

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.names import entity_name
from g2t_fairseq.core.record import Record, to_json
from g2t_fairseq.graphs.entities.network import BLANK, Term, Value
from g2t_fairseq.graphs.entities.rdf_network import LABEL, RdfNetwork
from g2t_fairseq.graphs.formats.rdf import term_of
from g2t_fairseq.graphs.formats.tables import (
    NAME_KEYS,
    loose_cells,
    read_rows,
    triple_columns,
    under_header,
)
from g2t_fairseq.graphs.reading import Reading

_NODE = re.compile(r"<?(https?://[^\s<>]+|_:\w+)>?")
_DATE_TIME = re.compile(r"-?\d+-\d\d-\d\dT[\d:]+Z?")


def _variables(cells: list[str]) -> list[str]:
    """The names in a header; none if these cells are not all the names of variables."""
    names = [cell.lstrip("?") for cell in cells]
    if sum(map(bool, names)) < 2 or not all(re.fullmatch(r"\w*", name) for name in names):
        return []
    # A spreadsheet may have changed their case, but CITYLABEL beside CITY is still its label.
    labels = {f"{name}label".lower(): name + "Label" for name in names if name}
    return [labels.get(name.lower(), name) for name in names]


def is_sparql_table(head: Sequence[str]) -> bool:
    """Whether these first lines have variables for a header, or IRIs for subjects."""
    for line, following in pairwise([*head, ""]):
        for cells, row in zip(loose_cells(line), loose_cells(following), strict=True):
            if names := _variables(cells):
                # Not just any name with "Label": a spreadsheet of albums has recordLabel.
                has_labels = names[0].endswith("Label") or any(
                    n + "Label" in names for n in names if n
                )
                by_iri = _NODE.fullmatch(row[0]) and not triple_columns(names)
                return bool(by_iri or has_labels or cells[0].startswith("?"))
    return False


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
    index = next((n for n, (_, cells) in enumerate(first) if _variables(cells)), None)
    if index is None:
        raise InputError("no header with the names of two variables or more", reading.at(1))
    header = first[index][1]
    names = _variables(header)
    rows = (
        {name: _term(cell) for name, cell in zip(names, cells, strict=False) if cell}
        for _, cells in under_header(header, chain(first[index + 1 :], rest))
    )
    return _records(list(filter(None, names)), rows, reading)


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
