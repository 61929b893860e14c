"""A chat model as a writer."""

from collections.abc import Sequence
from itertools import islice

from g2t_fairseq.core.policy import Policy
from g2t_fairseq.core.settings import ChatOptions, Settings
from g2t_fairseq.core.text import tidy
from g2t_fairseq.models.texts import Sets, Text
from g2t_fairseq.planning.plans import Plan
from g2t_fairseq.writers.chat.endpoint import Endpoint, Request
from g2t_fairseq.writers.chat.prompt import messages
from g2t_fairseq.writers.writer import Writer


class Chat(Writer):
    """Each text costs the user, so it writes no spare ones."""

    policy = Policy(drafts=1, budget=2, is_corrected=True)

    def __init__(self, model: str, options: ChatOptions) -> None:
        self.endpoint, self._instruction = Endpoint(model, options), options.instruction
        self.batch = max(Writer.batch, 2 * options.jobs)

    def write(self, requests: Sequence[Sequence[Plan]], settings: Settings) -> Sets:
        asked = [
            self._request(plan, settings.seed, plans[:at].count(plan))
            for plans in requests
            for at, plan in enumerate(plans)
        ]
        texts = (Text(_bare(answer), 0, []) for answer in self.endpoint.answers(asked))
        return [list(islice(texts, len(plans))) for plans in requests]

    def _request(self, plan: Plan, seed: int, turn: int) -> Request:
        """A plan that comes again is sampled, so that its texts differ."""
        tokens = 100 + sum(len(name) for fact in plan.facts for name in fact)
        return Request(messages(plan, self._instruction), tokens, seed + turn if turn else None)


def _bare(answer: str) -> str:
    text = tidy(answer)
    return text[1:-1] if text[:1] == text[-1:] == '"' and text.count('"') == 2 else text
