"""One self-contained page: which system is best, where each fails, and every graph's texts."""

import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import jinja2

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.faithfulness.checker import Checker
from g2t_fairseq.faithfulness.verdict import UNREAD, is_read
from g2t_fairseq.metrics.bootstrap import RESAMPLES
from g2t_fairseq.metrics.comparison import FEW_GRAPHS, FEW_GRAPHS_NOTE, SIGNIFICANT
from g2t_fairseq.metrics.protocols import protocol_named
from g2t_fairseq.report.drawing import drawing_html
from g2t_fairseq.report.faults import fault_table, verdicts_on
from g2t_fairseq.report.graphs import add_coherence, graph_cards
from g2t_fairseq.report.overview import overview
from g2t_fairseq.storage.files import ENCODING, Source, name_of, replacing
from g2t_fairseq.storage.outputs import checked_output
from g2t_fairseq.testsets.text_sets import read_test_set, system_names

_FOREIGN = "The texts are not checked for faults, because the check reads English only."
_log = logging.getLogger(__name__)


def write_report(
    files: Sequence[Source] | Mapping[str, Sequence[Source]],
    out: str | os.PathLike[str],
    *,
    references: Source | Sequence[Source] | None = None,
    protocol: str = "paper",
    coherence: bool = False,
    encoding: str = ENCODING,
    metrics: Iterable[str] | None = None,
    lang: str | None = None,
    ref_groups: bool = False,
    bertscore_model: str | None = None,
    checker: str | None = None,
) -> None:
    """Write the report on some systems: a file for each, or a dictionary from names to files.

    `references` is one file or several, with the graphs and their references, where the systems'
    own records do not have them.
    """
    if not isinstance(files, Mapping):
        files = {name: [file] for name, file in zip(system_names(files), files, strict=True)}
    sources = [file for of_system in files.values() for file in of_system]
    if not sources:
        raise InputError("a report needs at least one file of descriptions")
    if isinstance(references, str) or not isinstance(references, Sequence):
        references = [] if references is None else [references]
    path, rules = checked_output(out, [*sources, *references]), protocol_named(protocol)
    texts = read_test_set(
        files, references, lang=lang, grouped=ref_groups, partial=True, encoding=encoding
    )
    if not any(texts.triples) and not any(texts.references):
        cause = "has neither triples nor references; give their file with --ref"
        raise InputError(cause, name_of(sources[0]))

    graphs = [Graph.of(triples) for triples in texts.triples]
    judge = Checker(checker or "model", language=lang)
    verdicts = verdicts_on(graphs, texts, judge)
    with_facts = [[v for v, g in zip(row, graphs, strict=True) if g.facts] for row in verdicts]
    is_foreign = any(texts.triples) and not is_read(with_facts)
    if is_foreign:
        _log.warning("warning: %s", _FOREIGN)
        verdicts = [[[UNREAD] * len(of_graph) for of_graph in system] for system in verdicts]
    is_checked = any(texts.triples) and not is_foreign
    cards = graph_cards(texts, graphs, verdicts, rules)
    options = {"protocol": protocol, "lang": lang, "bertscore_model": bertscore_model}
    data: dict[str, Any] = overview(texts, verdicts, metrics, checker=checker, **options) | {
        "systems": list(texts.systems),
        "graphs": cards,
        "checked": is_checked,
        "significant": SIGNIFICANT,
    }
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("g2t_fairseq.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    page = environment.get_template("page.html").render(
        data=data,
        faults=fault_table(verdicts, judge) if is_checked else [],
        unchecked=_FOREIGN if is_foreign else "",
        checker=judge.name,
        uneven=texts.unevenness(),
        coherence=add_coherence(cards, texts) if coherence else [],
        drawing=drawing_html(),
        resamples=RESAMPLES,
        caution=FEW_GRAPHS_NOTE if data["scored"] < FEW_GRAPHS else "",
    )
    with replacing(path) as stream:
        stream.write(page)
