"""The five scores by a plain loop over sacreBLEU: what the fast scorer must equal, and beat."""

import re
from collections.abc import Sequence
from statistics import fmean

from sacrebleu.metrics import BLEU, CHRF

from g2t_fairseq import multi_score

Sets = Sequence[Sequence[str]]


def plain_scores(outputs: Sets, references: Sets, protocol: str = "paper") -> dict[str, float]:
    paper = protocol == "paper"
    references = [[text for text in own if text.strip()] for own in references]
    if paper:
        outputs, references = (
            [
                [" ".join(" ".join(re.split(r"(\W)", t.lower())).split()) for t in own]
                for own in sets
            ]
            for sets in (outputs, [own[:3] for own in references])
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
    columns = [[own[k] if k < len(own) else None for own in references] for k in range(most)]
    slots = list(zip(*outputs, strict=True))
    pairs = list(zip(outputs, references, strict=True))
    return {
        "bleu": fmean(corpus_bleu.corpus_score(slot, columns).score for slot in slots),
        "chrf": fmean(chrf.corpus_score(slot, columns).score for slot in slots),
        "ms_bleu": fmean(multi_score(own, given, sentence_bleu) for own, given in pairs),
        "ms_chrf": fmean(multi_score(own, given, sentence_chrf) for own, given in pairs),
        "self_bleu": fmean(sentence_bleu(a, b) for own in outputs for a in own for b in own),
    }
