"""Several different descriptions of a knowledge graph, and measures for such sets of texts.

Python imports this file at start-up (see `compat`), so the public names load on first use.
"""

from importlib import import_module

__version__ = "0.1.0"

_PUBLIC = {
    "InputError": "core.errors",
    "Describer": "describing.describer",
    "describe_table": "sheets.api",
    "draft_wording": "drafting.draft",
    "read_graphs": "graphs.readers",
    "check": "checking",
    "finetune": "finetuning",
    "prepare": "preparation",
    "export": "tasks.checkpoint",
    "write_report": "report.page",
    "multi_score": "metrics.multi_score",
    "score": "metrics.scores",
    "compare": "metrics.comparison",
    "Coherence": "coherence.api",
    "entity_grid": "coherence.api",
    "train_coherence": "coherence.api",
    "coherence_table": "coherence.api",
}
__all__ = list(_PUBLIC)


def __getattr__(name: str) -> object:
    if name not in _PUBLIC:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_PUBLIC[name]}"), name)
