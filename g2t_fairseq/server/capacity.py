"""How much the server takes on. It imports nothing slow, so that `g2t --help` can show it."""

from dataclasses import asdict, dataclass

from g2t_fairseq.core.errors import InputError

MEANINGS = {
    "body": "bytes in a request",
    "triples": "triples in a graph sent to /describe",
    "queue": "requests that may wait",
    "upload": "bytes in a file opened on the page",
    "files": "files that are open at once",
    "idle": "seconds for which an unused file is kept",
}


@dataclass(frozen=True)
class Capacity:
    """The most of each thing in `MEANINGS`."""

    body: int = 2_000_000
    triples: int = 200
    queue: int = 256
    upload: int = 50_000_000
    files: int = 32
    idle: int = 3600

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if value < 1:
                raise InputError(f"--max-{name} must be at least 1")
