"""What every writer can do. It knows nothing of the checker, and never tries again."""

from collections.abc import Iterable, Iterator, Sequence

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.language import ENGLISH
from g2t_fairseq.core.policy import Policy
from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.models.texts import Sets, Text
from g2t_fairseq.planning import orders, pieces
from g2t_fairseq.planning.plans import Plan


class Writer:
    """The base of each writer, which must write `write`."""

    language = ENGLISH
    policy: Policy | None = Policy()  # with None, texts are checked only if the user asks for it
    batch = 24  # plans that it should be given at once; a step then takes a few seconds

    def write(self, requests: Sequence[Sequence[Plan]], settings: Settings) -> Sets:
        """A text for each plan. The plans of one request have the same facts, and their texts
        should differ even where the plans do not. No text may depend on another request."""
        raise NotImplementedError

    def split(self, graph: Graph) -> list[list[Graph]]:
        """Paragraphs of pieces, each of which is small enough to be written at once."""
        return pieces.paragraphs(graph)

    def plans(self, facts: Sequence[Triple]) -> list[Plan]:
        """The plans for a piece, the best first."""
        return orders.plans(facts)

    def require(self, settings: Settings) -> None:
        """Refuse a strategy that this writer cannot serve."""
        if settings.strategy != "select":
            raise InputError(f"this model has no strategy {settings.strategy}")

    def generate(
        self, graphs: Sequence[Graph], settings: Settings, position: int
    ) -> Iterator[Iterable[tuple[int, list[Text]]]]:
        """A trained model's unchecked texts under a strategy, a step at a time, each with its
        graph's index. The graphs' `position` in the input sets their random numbers apart."""
        raise NotImplementedError
