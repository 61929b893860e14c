"""Quality against diversity: a point for each strategy, and a panel for each language."""

from collections.abc import Mapping
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from rows import LANGUAGES, METRICS, PUBLISHED

from g2t_fairseq.metrics.bootstrap import Estimate

_PAPERS, _OURS, _PUBLISHED = "#1f5fa8", "#c8451b", "#999999"
# Labels of rows that lie close to another, in points from their own.
_OFFSETS = {
    "stochastic": (-20, 7),
    "stochastic-ensemble": (-88, 7),
    "ensemble": (-8, 7),
    "select-cge": (6, -8),
    "codes-latent": (5, 6),
    "dropout": (-34, -9),
    "select-one": (6, -3),
}
_LEFT_OUT = ("codes-beam", "codes-select")  # they would hide other rows


def plot(studies: Mapping[str, Mapping[str, Mapping[str, Estimate]]], path: Path) -> None:
    """Save the figure. `studies` holds each metric's estimate, by language and row."""
    figure = Figure(figsize=(6.4 * len(studies), 4.4), layout="constrained")
    panels = figure.subplots(1, len(studies), squeeze=False)[0]
    for axes, (lang, rows) in zip(panels, studies.items(), strict=True):
        for name, scores in rows.items():
            if name in _LEFT_OUT:
                continue
            x, y = scores["self_bleu"].value, scores["bleu"].value
            colour, label = _OURS, "our strategies"
            if name in PUBLISHED[lang]:
                theirs = dict(zip(METRICS, PUBLISHED[lang][name], strict=True))
                xs, ys = [theirs["self_bleu"], x], [theirs["bleu"], y]
                axes.plot(xs, ys, color=_PUBLISHED, linewidth=0.6)
                axes.plot(xs[0], ys[0], "o", color=_PUBLISHED, mfc="white", label="as published")
                colour, label = _PAPERS, "the paper's strategies, our models"
            axes.plot(x, y, "o", color=colour, label=label)
            offset = _OFFSETS.get(name, (5, 3))
            axes.annotate(name, (x, y), offset, textcoords="offset points", color=colour, size=8)
        axes.set(
            title=LANGUAGES[lang], xlabel="Self-BLEU (more varied to the right)", ylabel="BLEU"
        )
        axes.invert_xaxis()
        axes.margins(x=0.12, y=0.08)
        axes.spines[["top", "right"]].set_visible(False)
    handles, labels = panels[0].get_legend_handles_labels()
    once = dict(zip(labels, handles, strict=True))
    panels[0].legend(once.values(), once, loc="lower left", frameon=False, fontsize=8)
    with matplotlib.rc_context({"svg.hashsalt": "", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None})
