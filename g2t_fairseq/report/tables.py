"""A comparison of systems as one table: in plain text, Markdown, LaTeX, CSV or JSON."""

import csv
import io
import json
import re
import textwrap
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from g2t_fairseq.core.text import tidy
from g2t_fairseq.metrics.bootstrap import RESAMPLES
from g2t_fairseq.metrics.catalogue import METRICS
from g2t_fairseq.metrics.comparison import FEW_GRAPHS, FEW_GRAPHS_NOTE, SIGNIFICANT

Comparison = dict[str, Any]  # as `compare` returns it
_TEST = "a two-sided paired bootstrap test against BASELINE"
_P = f"p is from {_TEST}."
_ROWS_ON_A_PAGE = 45
_LATEX = str.maketrans(
    {mark: rf"\{mark}" for mark in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"|": r"\textbar{}", "<": r"\textless{}", ">": r"\textgreater{}", '"': r'\texttt{"}'}
)


class _Cell(NamedTuple):
    value: float
    low: float
    high: float
    p: float | None
    best: bool

    @property
    def margin(self) -> str:
        return f"{(self.high - self.low) / 2:.1f}"


class _Section(NamedTuple):
    label: str
    graphs: int
    rows: dict[str, list[_Cell]]

    @property
    def title(self) -> str:
        return f"{self.label} ({self.graphs:,} graph{'s' * (self.graphs > 1)})"


def _cell(row: dict[str, Any], key: str, best: bool) -> _Cell:
    low, high = row["intervals"][key]
    return _Cell(row[key], low, high, row["p"][key], best)


def _sections(comparison: Comparison, keys: list[str]) -> Iterator[_Section]:
    for label, part in [("All", comparison), *comparison.get("groups", {}).items()]:
        rows = {
            tidy(name): [_cell(row, key, best=name in part["best"][key]) for key in keys]
            for name, row in part["systems"].items()
        }
        yield _Section(tidy(label), part["graphs"], rows)


def _shown_keys(comparison: Comparison) -> list[str]:
    """With one output a graph, Self-BLEU compares each text only with itself."""
    keys = list(comparison["best"])
    single = "|nout:1|" in comparison["signature"] and len(keys) > 1
    return [key for key in keys if not (single and key == "self_bleu")]


def _notes(comparison: Comparison, marks: str, test: str, escape: Callable[[str], str]) -> str:
    """What a reader needs to know about the table. `test` has a place for the baseline's name."""
    first, *others = comparison["systems"]
    notes = [
        f"{marks} half of the 95{escape('%')} interval from {RESAMPLES:,} resamples of the graphs."
    ]
    if others:
        notes.append(test.replace("BASELINE", escape(tidy(first))))
    if any(part.graphs < FEW_GRAPHS for part in _sections(comparison, [])):
        notes.append(FEW_GRAPHS_NOTE)
    of_sets = [METRICS[key].label for key in comparison["best"] if METRICS[key].of_sets]
    if of_sets and re.search(r"nout:\d+-", comparison["signature"]):
        notes.append(
            "The systems differ in their number of outputs for a graph, so they are not ranked by"
            f" {', '.join(of_sets)}."
        )
    return " ".join(notes)


def _plain_rows(
    comparison: Comparison, best: str, escape: Callable[[str], str], title: str
) -> list[list[str]]:
    """The header and the rows. `best` and `title` are templates, and a title is a row of one."""
    keys = _shown_keys(comparison)
    labels = [f"{METRICS[k].label} {'↑' if METRICS[k].higher_is_better else '↓'}" for k in keys]
    rows = [["System", *labels]]
    for section in _sections(comparison, keys):
        if "groups" in comparison:
            rows.append([title.format(escape(section.title))])
        for name, cells in section.rows.items():
            rows.append([escape(name)])
            for cell in cells:
                value = (best if cell.best else "{}").format(f"{cell.value:.2f}")
                test = "" if cell.p is None else f" p={cell.p:.3f}"
                rows[-1].append(f"{value} ±{cell.margin}{test}")
    return rows


def as_text(comparison: Comparison) -> str:
    """Aligned columns, for a terminal."""
    rows = _plain_rows(comparison, "{}*", str, "\n{}")
    for row in rows[1:]:  # line up the decimal points, with or without a star
        parts = (cell.partition(" ") for cell in row[1:])
        row[1:] = [f"{v if v.endswith('*') else v + ' ':>7} {rest}" for v, _, rest in parts]
    rows[0][1:] = [f" {label}" for label in rows[0][1:]]
    widths = [max(map(len, column)) for column in zip(*(r for r in rows if r[1:]), strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    notes = _notes(comparison, "* marks the best score. ± is", _P, str)
    return "\n".join([*lines, "", textwrap.fill(notes, 100), comparison["signature"]])


def _markdown_text(text: str) -> str:
    return re.sub(r"[][\\`*_<>|&~$!:@]", r"\\\g<0>", text)


def as_markdown(comparison: Comparison) -> str:
    """A table in GitHub's Markdown."""
    header, *rows = _plain_rows(comparison, "**{}**", _markdown_text, "*{}*")
    rows = [header, ["---"] * len(header), *(row + [""] * (len(header) - len(row)) for row in rows)]
    notes = _notes(comparison, "The best score is bold. ± is", _P, _markdown_text)
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([*lines, "", notes, "", _markdown_text(comparison["signature"])])


def _latex_text(text: str) -> str:
    return text.translate(_LATEX)


def _latex_cell(cell: _Cell) -> str:
    value = rf"\textbf{{{cell.value:.2f}}}" if cell.best else f"{cell.value:.2f}"
    dagger = r"$^\dagger$" if cell.p is not None and cell.p < SIGNIFICANT else ""
    return rf"{value}\,{{\scriptsize$\pm${cell.margin}}}{dagger}"


def as_latex(comparison: Comparison) -> str:
    """A booktabs table with its caption. One that is too long for a page is a longtable."""
    keys = _shown_keys(comparison)
    arrows = {True: r"$\uparrow$", False: r"$\downarrow$"}
    labels = [f"{METRICS[key].label} {arrows[METRICS[key].higher_is_better]}" for key in keys]
    head, body = [r"\toprule", " & ".join(["System", *labels]) + r" \\"], []
    for section in _sections(comparison, keys):
        body.append(r"\midrule")
        if "groups" in comparison:
            title = rf"\emph{{{_latex_text(section.title)}}}"
            body.append(rf"\multicolumn{{{len(keys) + 1}}}{{l}}{{{title}}} \\*")
        # In braces, a name that starts with [ or * is not an argument of the line above.
        body += [
            " & ".join([f"{{{_latex_text(name)}}}", *map(_latex_cell, cells)]) + r" \\"
            for name, cells in section.rows.items()
        ]
    test = rf"$\dagger$ marks $p < {SIGNIFICANT}$ in {_TEST}."
    notes = _notes(comparison, r"The best score is bold. $\pm$ is", test, _latex_text)
    signature = _latex_text(comparison["signature"]).replace(r"bar{}", r"bar\hspace{0pt plus 1em}")
    caption = rf"\caption{{{notes} {{\scriptsize {signature}}}}}"
    columns = "l" * (len(keys) + 1)
    if len(body) > _ROWS_ON_A_PAGE:
        start = [r"% \usepackage{booktabs,longtable}", rf"\begin{{longtable}}{{{columns}}}"]
        head, end = [*head, r"\endhead"], [caption, r"\end{longtable}"]
    else:
        start = [r"% \usepackage{booktabs}", r"\begin{table*}", r"\centering\small"]
        start.append(rf"\begin{{tabular}}{{{columns}}}")
        end = [r"\end{tabular}", caption, r"\end{table*}"]
    return "\n".join([*start, *head, *body, r"\bottomrule", *end])


def _spreadsheet_text(text: str) -> str:
    """After an apostrophe, a spreadsheet does not take a name for a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text


def as_csv(comparison: Comparison) -> str:
    """A row for each group, system and metric, with unrounded numbers."""
    keys, stream = list(comparison["best"]), io.StringIO()
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(["group", "graphs", "system", "metric", *_Cell._fields, "signature"])
    for section in _sections(comparison, keys):
        for name, cells in section.rows.items():
            start = [_spreadsheet_text(section.label), section.graphs, _spreadsheet_text(name)]
            for key, cell in zip(keys, cells, strict=True):
                writer.writerow([*start, key, *cell, comparison["signature"]])
    return stream.getvalue().removesuffix("\n")


FORMATS: dict[str, Callable[[Comparison], str]] = {
    "text": as_text,
    "markdown": as_markdown,
    "latex": as_latex,
    "csv": as_csv,
    "json": json.dumps,
}
