"""What `describe` gives for one graph."""

from collections.abc import Sequence
from typing import Any, NamedTuple


class Description(NamedTuple):
    """A text of a whole graph."""

    text: str
    faithfulness: float | None  # None if it was not checked
    plain: bool  # some of it is a plain sentence, and not the model's


def record_fields(descriptions: Sequence[Description], signature: str) -> dict[str, Any]:
    """What `describe` adds to a record."""
    texts, rated, plain = map(list, zip(*descriptions, strict=True))
    return {"descriptions": texts, "faithfulness": rated, "plain": plain, "signature": signature}
