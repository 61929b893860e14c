"""What a user may choose about generating. No torch, so that options are checked at once."""

import math
from dataclasses import dataclass

from g2t_fairseq.core import limits
from g2t_fairseq.core.errors import InputError

STRATEGIES = ("beam", "sample", "top-k", "dropout", "ensemble", "latent", "select")
CHECKERS = ("model", "rules")
MAX_BEAM = 200
MAX_POOL = 1000
MAX_JOBS = 48
_UNBOUNDED = 1_000_000


@dataclass(frozen=True)
class Settings:
    """The options of docs/strategies.md, checked when they are made."""

    strategy: str = "select"
    n: int = 3
    seed: int = 1
    beam: int = 5
    length_penalty: float = 1.0  # Wu's α
    temperature: float = 1.0  # for sample and top-k
    top_k: int = 3
    latent_scale: float = 1.0  # multiplies z's standard deviation
    pool: int = 24  # samples from each model, for select
    coherence_weight: float = 0.0  # for select: what a text loses if all its shuffles beat it
    # As in fairseq, a text has at most a × its graph's tokens + b. By default there is no bound.
    max_len_a: float = 0.0
    max_len_b: int = _UNBOUNDED

    def __post_init__(self) -> None:
        if self.strategy not in STRATEGIES:
            raise InputError(f"no strategy {self.strategy}; there are {', '.join(STRATEGIES)}")
        for name, value, limit in (
            ("the number of texts", self.n, limits.TEXTS),
            ("the beam", self.beam, MAX_BEAM),
            ("top-k", self.top_k, MAX_BEAM),
            ("the pool", self.pool, MAX_POOL),
        ):
            if not 1 <= value <= limit:
                raise InputError(f"{name} must be from 1 to {limit:,}, not {value:,}")
        if not self.temperature > 0:
            raise InputError("the temperature must be above 0")
        if not 0 <= self.latent_scale <= 10:
            raise InputError("the latent scale must be from 0 to 10")
        if not 0 <= self.coherence_weight <= 1000:
            raise InputError("the coherence weight must be from 0 to 1,000")
        if not abs(self.length_penalty) <= 10:
            raise InputError("the length penalty must be from -10 to 10")
        if not (0 <= self.max_len_a <= _UNBOUNDED and self.max_len_b >= 0 < self.longest(1)):
            raise InputError("--max-len-a and --max-len-b must not be negative, nor both 0")
        if not 0 <= self.seed < 2**32:
            raise InputError(f"the seed must be from 0 to {2**32 - 1}")

    def longest(self, tokens: int) -> int:
        """The most tokens in the text of a graph that has so many."""
        return math.ceil(self.max_len_a * tokens + self.max_len_b)


@dataclass(frozen=True)
class ChatOptions:
    """How a chat model is reached and instructed (docs/chat.md)."""

    endpoint: str | None = None
    instruction: str = ""
    jobs: int = 4  # requests at a time
    timeout: float = 300.0  # seconds for one try

    def __post_init__(self) -> None:
        if not 1 <= self.jobs <= MAX_JOBS:
            raise InputError(f"the number of jobs must be from 1 to {MAX_JOBS}, not {self.jobs:,}")
        if not 0 < self.timeout <= 86_400:
            raise InputError("the timeout must be above 0 seconds, and at most a day")
        limit, length = limits.NAME_CHARACTERS, len(self.instruction)
        limits.require_at_most(limit, length, "characters", "--instruction")
