"""A corpus's language. `g2t prepare` settles it once, and data and checkpoints then state it."""

import re
from collections.abc import Collection, Iterable
from functools import cache
from itertools import islice
from typing import Any

from g2t_fairseq.core.errors import InputError

ENGLISH, RUSSIAN = "en", "ru"
# A few words look like many languages, so another must be this many times likelier than English.
_ODDS = 500
_SAMPLE = 20_000  # characters


def language_code(given: str) -> str:
    """The language of a tag such as `PT` or `en-GB`, as a code in lower case."""
    tag = re.fullmatch(r"([a-z]{2,3})(?:[-_][a-z0-9]+)*", given.lower())
    if not tag:
        raise InputError(f"the language must be a code such as en, ru or pt, not {given}")
    return tag[1]


def guess_language(texts: Iterable[str], among: Collection[str] = ()) -> str:
    """The language of texts for which the user names none. When in doubt it is English."""
    sample = " ".join(islice(texts, _SAMPLE // 10))[:_SAMPLE].lower()
    ranked = [found for found in _identifier().rank(sample) if not among or found[0] in among]
    return ranked[0][0] if ranked[0][1] > _ODDS * dict(ranked)[ENGLISH] else ENGLISH


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # slow to load

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
