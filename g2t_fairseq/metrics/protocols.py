"""The conventions under which texts are compared."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

from g2t_fairseq.core.errors import InputError

_WORD_OR_MARK = re.compile(r"\w+|[^\w\s]")


@dataclass(frozen=True)
class Protocol:
    """How texts are normalised and tokenised, and which references count."""

    name: str
    normalise: Callable[[str], str]  # before every metric
    tokenise: Callable[[str], str]  # then for BLEU
    references: int | None  # how many of a graph's are used
    # Orders that a text is too short for count against it, rather than being left out.
    strict_orders: bool
    signature: str

    def words(self, text: str) -> list[str]:
        """The tokens that BLEU counts."""
        return self.tokenise(self.normalise(text)).split()


PAPER = Protocol(
    name="paper",
    normalise=lambda text: " ".join(
        _WORD_OR_MARK.findall(unicodedata.normalize("NFC", text).lower())
    ),
    tokenise=str,
    references=3,
    strict_orders=True,
    signature="case:lc|tok:nonword|eff:no",
)
CASED = Protocol(
    name="cased",
    normalise=str.rstrip,
    tokenise=Tokenizer13a(),
    references=None,
    strict_orders=False,
    # As in sacreBLEU, corpus BLEU has no effective order, while sentence BLEU and chrF have.
    signature="case:mixed|tok:13a|eff:no|eff-sentence:yes|eff-chrf:yes|blank-refs:skipped",
)
PROTOCOLS = {protocol.name: protocol for protocol in (PAPER, CASED)}


def protocol_named(name: str) -> Protocol:
    """The protocol that `--protocol` names."""
    if name not in PROTOCOLS:
        raise InputError(f"no protocol {name}; there are {' and '.join(PROTOCOLS)}")
    return PROTOCOLS[name]
