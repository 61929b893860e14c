"""The five scores of a system, with the signature that makes them comparable."""

from dataclasses import dataclass

from g2t_fairseq import __version__
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import checked_texts
from g2t_fairseq.metrics.protocols import Protocol, protocol_named
from g2t_fairseq.metrics.statistics import Sets, scores_of, statistics

LABELS = {
    "bleu": "BLEU",
    "chrf": "chrF++",
    "ms_bleu": "MS-BLEU",
    "ms_chrf": "MS-chrF",
    "self_bleu": "Self-BLEU",
}


@dataclass(frozen=True)
class Scores:
    """Each from 0 to 100."""

    bleu: float
    chrf: float
    ms_bleu: float
    ms_chrf: float
    self_bleu: float
    signature: str


def score(outputs: Sets, references: Sets, protocol: str = "paper") -> Scores:
    """Score each graph's list of outputs against its list of references."""
    rules = protocol_named(protocol)
    outputs, references = checked_sets(outputs, references)
    values = scores_of(statistics(outputs, references, rules).sum(0), rules)
    # Rounding error can put a perfect score a hair above 100.
    scores = {name: min(float(value), 100.0) for name, value in values.items()}
    return Scores(**scores, signature=signature(outputs, references, rules))


def checked_sets(outputs: Sets, references: Sets) -> tuple[list[list[str]], list[list[str]]]:
    """The same texts, less the blank references."""
    if len(outputs) != len(references) or not outputs:
        raise InputError(f"outputs for {len(outputs)} graphs, but references for {len(references)}")
    output_sets: list[list[str]] = []
    reference_sets = []
    for number, (hypotheses, given) in enumerate(zip(outputs, references, strict=True), 1):
        where = f"graph {number}"
        output_sets.append(checked_texts(hypotheses, "outputs", where))
        reference_sets.append([t for t in checked_texts(given, "references", where) if t.strip()])
        if not (output_sets[-1] and reference_sets[-1]):
            raise InputError("no reference" if output_sets[-1] else "no output", where)
        if len(output_sets[-1]) != len(output_sets[0]):
            cause = f"{len(output_sets[-1])} outputs, but the first graph has {len(output_sets[0])}"
            raise InputError(cause, where)
    return output_sets, reference_sets


def signature(outputs: Sets, references: Sets, protocol: Protocol) -> str:
    """The settings behind a score, as one line to quote beside it."""
    counts = {len(given[: protocol.references]) for given in references}
    nrefs = max(counts) if len(counts) == 1 else f"{min(counts)}-{max(counts)}"
    return (
        f"protocol:{protocol.name}|nout:{len(outputs[0])}|nrefs:{nrefs}|{protocol.signature}"
        f"|smooth:exp|nc:6|nw:2|version:{__version__}"
    )
