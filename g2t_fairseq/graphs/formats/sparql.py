"""The results of a SPARQL SELECT query, as JSON, CSV or TSV.

Three variables such as ?s ?p ?o are triples. Otherwise the first variable that holds entities is
the subject, and every other a predicate.
As on Wikidata's query service, ?cityLabel is the name of ?city.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Any

import pyoxigraph

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.names import predicate_name
from g2t_fairseq.core.record import Record, to_json
from g2t_fairseq.graphs.entities.network import BLANK, Literal, Term, qualifier_of
from g2t_fairseq.graphs.entities.rdf_network import LABEL, RdfNetwork, typed
from g2t_fairseq.graphs.entities.statements import TIME, time_of
from g2t_fairseq.graphs.entities.subjects import NAME_KEYS
from g2t_fairseq.graphs.formats.rdf import term_of
from g2t_fairseq.graphs.formats.tables import (
    loose_cells,
    read_rows,
    triple_columns,
    under_header,
)
from g2t_fairseq.graphs.reading import Reading

_NODE = re.compile(r"<?(https?://[^\s<>]+|_:\w+)>?")
_QUOTED = re.compile(r'"(.*)"(?:@([\w-]+)|\^\^<?([^\s>]+)>?)')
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


def _term(cell: str, is_turtle: bool) -> Term:
    if node := _NODE.fullmatch(cell):
        return node[1]
    if quoted := _QUOTED.fullmatch(cell):
        return Literal(_unescaped(quoted[1]), quoted[2] or "", quoted[3] or "")
    cell = _unescaped(cell) if is_turtle else cell
    return Literal(cell, datatype="dateTime" if _DATE_TIME.fullmatch(cell) else "")


def _unescaped(text: str) -> str:
    """As Turtle, and so a query's TSV, writes a line's end, a tab and a quote."""
    return re.sub(r"\\(.)", lambda found: " " if found[1] in "nrt" else found[1], text)


def read_sparql_table(lines: Iterable[str], reading: Reading) -> Iterator[Record]:
    """Results as CSV or TSV."""
    first, rest = read_rows(lines, reading)
    index = next((n for n, (_, cells) in enumerate(first) if _variables(cells)), None)
    if index is None:
        raise InputError("no header with the names of two variables or more", reading.at(1))
    header = first[index][1]
    names = _variables(header)
    is_turtle = header[0].startswith("?")
    rows = (
        {name: _term(cell, is_turtle) for name, cell in zip(names, cells, strict=False) if cell}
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
    extras = {
        name + ending for name in names for ending in ("Description", "AltLabel", "Precision")
    }
    variables = [name.removesuffix("Label") or name for name in names if name not in extras]
    variables = list(dict.fromkeys(variables))
    columns = triple_columns(variables)
    first = next(rows := iter(rows), {})
    rows = chain([first], rows) if first else rows
    entities = [v for v in variables if isinstance(first.get(v), str) or f"{v}Label" in names]
    is_named = variables and variables[0].lower() in NAME_KEYS
    likeliest = variables if is_named or not entities else entities
    subject_variable = (reading.subject_column or "".join(likeliest[:1])).lstrip("?")
    if variables and subject_variable not in variables:
        cause = f"no variable {subject_variable}; there are {', '.join(variables)}"
        raise InputError(cause, reading.name)
    by_subject: dict[Term | None, list[dict[str, Term]]] = {}
    for row in rows:
        terms = {name: term for name in variables if (term := _named(row, name, network))}
        if not columns:
            by_subject.setdefault(terms.pop(subject_variable, None), []).append(terms)
            continue
        subject, predicate, obj = (terms.get(variables[column]) for column in columns)
        _add(
            network,
            subject,
            network.name(predicate) if isinstance(predicate, Literal) else predicate,
            obj,
        )
    for subject, of_subject in by_subject.items():
        if isinstance(subject, Literal) and len(of_subject) > 1:
            cause = f"the rows for {subject.text} may be about several things of that name"
            reading.warn(
                f"{reading.name}: {cause}; select ?{subject_variable} too, to tell them apart"
            )
        for name, term in _links(of_subject, network):
            _add(network, subject, LABEL if name in NAME_KEYS else name, term)
    return network.records() if columns else network.records(one_graph=0)


def _add(
    network: RdfNetwork, subject: Term | None, predicate: str | None, obj: Term | None
) -> None:
    if isinstance(subject, Literal):  # an entity that is given by its name alone
        network.add(BLANK + subject.text, LABEL, subject)
        subject = BLANK + subject.text
    if subject and predicate and obj:
        network.add(subject, predicate, obj)
    else:
        network.reading.leave_out("with an unbound variable", network.reading.name)


def _links(rows: list[dict[str, Term]], network: RdfNetwork) -> Iterator[tuple[str, Term]]:
    """An entity's rows. Values that vary together, as a population does with its year, stay
    together. Those that come in every combination have nothing to do with each other."""
    values: dict[str, set[Term]] = {}
    for row in rows:
        for name, term in row.items():
            values.setdefault(name, set()).add(term)

    def is_tied(one: str, other: str) -> bool:
        pairs = {(row[one], row[other]) for row in rows if one in row and other in row}
        return one != other and len(pairs) < len(values[one]) * len(values[other])

    def role(name: str, term: Term) -> str:
        return qualifier_of(predicate_name(name), network.name(typed(term)))

    wanted = [name for name in values if network.reading.selection.allows(name)]
    dated = [n for n in values if role(n, next(iter(values[n]))) in ("at", "from", "until")]
    varying = [name for name in values if len(values[name]) > 1 and name in wanted + dated]
    tied = [name for name in varying if any(is_tied(name, other) for other in varying)]
    for row in rows:
        roles = {name: role(name, term) for name, term in row.items()}
        times = [n for n in row if roles[n] in ("at", "from", "until") and n in tied]
        together = [n for n in row if n in tied and n not in times]
        if "until" in roles.values() and not times:  # an end is that of the value before it
            spans = [n for n in row if roles[n] in ("from", "until")]
            before = list(row)[: list(row).index(spans[0])]
            together, times = (together or before[-1:], spans) if before else (together, [])
        mains, others = (together, times) if times else (together[:1], together[1:])
        pairs = [(predicate_name(n), network.name(typed(row[n]))) for n in others if mains]
        for name, term in row.items():
            if name in mains:
                yield name, network.qualified(name, typed(term), pairs)
            elif name not in others or not mains:
                yield name, term


def _named(row: dict[str, Term], variable: str, network: RdfNetwork) -> Term | None:
    """The variable's term, whose label the network is told."""
    term, label = row.get(variable), row.get(variable + "Label")
    # The label service gives an item that has no label its id.
    if (
        isinstance(term, str)
        and isinstance(label, Literal)
        and not re.fullmatch(r"Q\d+", label.text)
    ):
        network.add(term, LABEL, label)
    precision = row.get(variable + "Precision")
    if isinstance(term, Literal) and isinstance(precision, Literal) and TIME.match(term.text):
        return Literal(time_of(term.text, precision.text))
    return term or label
