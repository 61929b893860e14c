"""How much the server takes on. It imports nothing slow, so that `g2t --help` can show it."""

from dataclasses import asdict, dataclass

from g2t_fairseq.core.errors import InputError


@dataclass(frozen=True)
class Capacity:
    """The most bytes in a request, triples in a graph to describe, and requests that wait."""

    body: int = 2_000_000
    triples: int = 200
    queue: int = 256

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if value < 1:
                raise InputError(f"--max-{name} must be at least 1")
