"""The five scores by a plain loop over sacreBLEU: what the fast scorer must equal, and beat."""

import re
from collections.abc import Sequence
from statistics import fmean

from sacrebleu.metrics import BLEU, CHRF

from g2t_fairseq import multi_score

Sets = Sequence[Sequence[str]]


def plain_scores(outputs: Sets, references: Sets, protocol: str = "paper") -> dict[str, float]:
    """The default metrics of `g2t score`, by their keys."""
    paper = protocol == "paper"
    references = [[text for text in texts if text.strip()] for texts in references]
    if paper:
        outputs, references = (
            [
                [" ".join(" ".join(re.split(r"(\W)", t.lower())).split()) for t in texts]
                for texts in sets
            ]
            for sets in (outputs, [texts[:3] for texts in references])
        )
    tokenize = "none" if paper else "13a"
    corpus_bleu = BLEU(tokenize=tokenize, force=True)
    bleu = BLEU(tokenize=tokenize, effective_order=True)
    chrf = CHRF(word_order=2, eps_smoothing=paper)

    def sentence_bleu(output: str, reference: str) -> float:
        found = bleu.sentence_score(output, [reference])
        if paper:  # an order's denominator is at least 1
            totals = [max(total, 1) for total in found.totals]
            found = BLEU.compute_bleu(found.counts, totals, found.sys_len, found.ref_len, "exp")
        return found.score

    def sentence_chrf(output: str, reference: str) -> float:
        return chrf.sentence_score(output, [reference]).score

    most = max(map(len, references))
    columns = [[texts[k] if k < len(texts) else None for texts in references] for k in range(most)]
    slots = list(zip(*outputs, strict=True))
    pairs = list(zip(outputs, references, strict=True))
    return {
        "bleu": fmean(corpus_bleu.corpus_score(slot, columns).score for slot in slots),
        "chrf": fmean(chrf.corpus_score(slot, columns).score for slot in slots),
        "ms_bleu": fmean(multi_score(texts, given, sentence_bleu) for texts, given in pairs),
        "ms_chrf": fmean(multi_score(texts, given, sentence_chrf) for texts, given in pairs),
        "self_bleu": fmean(sentence_bleu(a, b) for texts in outputs for a in texts for b in texts),
    }
