"""Telling the user beforehand that a neural model will take long over a table."""

from collections.abc import Callable

from g2t_fairseq.describing.describer import Describer

# Seconds for a fact of a real table and one text, on one core of a 2.6 GHz Xeon.
_CHECKED, _COMPACT = 0.16, 0.02
_LONG = 3  # minutes


def warn_if_long(describer: Describer, facts: int, n: int, warn: Callable[[str], object]) -> None:
    """Each further text costs about half as much as the first."""
    minutes = facts * (_CHECKED if describer.writer.policy else _COMPACT) * (n + 1) / 2 / 60
    if minutes > _LONG and not describer.is_patterns:
        span = f"{minutes:.0f} minutes" if minutes < 120 else f"{minutes / 60:,.0f} hours"
        cost = f"take this model about {span} on one CPU core"
        cost = f"will be sent to {describer.endpoint.address}" if describer.endpoint else cost
        warn(
            f"{facts:,} facts {cost}. A faster way, with one"
            " page to review: `g2t wording FILE --out WORDING`, and then"
            " `g2t describe FILE --model patterns --wording WORDING`"
        )
