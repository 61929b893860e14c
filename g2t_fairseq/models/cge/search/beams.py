"""Beam search and sampling for many searches a graph, which share the graph's memory."""

from dataclasses import dataclass

import torch
from torch import Tensor

from g2t_fairseq.models.cge.encoding.vocabulary import EOS, GLUE
from g2t_fairseq.models.cge.network.memory import Memory
from g2t_fairseq.models.cge.network.network import Network
from g2t_fairseq.models.texts import Hypothesis, length_penalty

_SAMPLED_WORDS = 16  # a sample's next token is among the likeliest so many


@dataclass
class Lengths:
    """Each graph's least and most tokens before EOS: (graphs,)."""

    least: Tensor
    most: Tensor


def _next_log_probs(logits: Tensor, step: int, lengths: Lengths) -> Tensor:
    """(hypotheses, vocabulary) to (graphs, the graph's hypotheses, vocabulary)."""
    log_probs = logits.log_softmax(1, dtype=torch.float32).unflatten(0, (len(lengths.most), -1))
    ending = log_probs[:, :, EOS].masked_fill((step < lengths.least)[:, None], -torch.inf)
    log_probs[:, :, :GLUE] = -torch.inf
    log_probs[step >= lengths.most] = -torch.inf
    log_probs[:, :, EOS] = ending
    return log_probs


def beam_search(
    network: Network, memory: Memory, noise: Tensor, lengths: Lengths, beam: int, alpha: float
) -> list[list[list[Hypothesis]]]:
    """For each graph and each row of `noise` (graphs, searches, dim), up to `beam` texts, best
    first. As in fairseq, a search is over once `beam` of its hypotheses have ended."""
    graphs, searches, _ = noise.shape
    device = noise.device
    steps = network.start(memory, noise, beam)
    found: list[list[Hypothesis]] = [[] for _ in range(graphs * searches)]
    # A row for each search that is still held.
    ids = torch.arange(graphs * searches, device=device)
    wanted = torch.full_like(ids, beam)
    scores = torch.full((len(ids), beam), -torch.inf, device=device)
    scores[:, 0] = 0
    tokens = torch.full((len(ids), beam, 1), EOS, device=device)
    sums = torch.zeros(tokens.shape, device=device)

    while len(ids):
        logits = network.step(tokens[:, :, -1].flatten(), steps)
        log_probs = _next_log_probs(logits, steps.step, lengths).view(len(ids), beam, -1)
        # Twice the beam, so that a full beam is left however many of them end.
        best, places = _top(log_probs, scores, 2 * beam)
        parents, words = places // log_probs.shape[2], places % log_probs.shape[2]

        ends = (words[:, :beam] == EOS) & best[:, :beam].isfinite()
        ends &= ends.cumsum(1) <= wanted[:, None]
        wanted -= ends.sum(1)
        rows, ranks = ends.nonzero(as_tuple=True)
        totals = torch.cat([sums[rows, parents[rows, ranks]], best[rows, ranks, None]], 1)
        penalty = length_penalty(steps.step + 1, alpha)
        for search, text, step_scores, total in zip(
            ids[rows].tolist(),
            tokens[rows, parents[rows, ranks], 1:].tolist(),
            totals.diff().tolist(),
            totals[:, -1].tolist(),
            strict=True,
        ):
            found[search].append(Hypothesis([*text, EOS], step_scores, total / penalty))

        scores, kept = best.masked_fill(words == EOS, -torch.inf).topk(beam)
        rows = torch.arange(len(ids), device=device)[:, None]
        parents = parents.gather(1, kept)
        tokens = torch.cat([tokens[rows, parents], words.gather(1, kept)[..., None]], 2)
        sums = torch.cat([sums[rows, parents], scores[..., None]], 2)
        steps.advance((rows * beam + parents).flatten())

        open_graphs = ((wanted > 0) & scores[:, 0].isfinite()).view(-1, searches).any(1)
        if _worth_dropping(open_graphs):
            keep = open_graphs.repeat_interleave(searches)
            ids, wanted, scores, tokens, sums = (
                column[keep] for column in (ids, wanted, scores, tokens, sums)
            )
            lengths = Lengths(lengths.least[open_graphs], lengths.most[open_graphs])
            steps.select(open_graphs.nonzero()[:, 0])

    ranked = [sorted(texts, key=lambda text: -text.score) for texts in found]
    return [ranked[start : start + searches] for start in range(0, len(ranked), searches)]


def sample(
    network: Network,
    memory: Memory,
    noise: Tensor,
    lengths: Lengths,
    uniforms: Tensor,
    temperature: float,
    least_share: float,
) -> list[list[Hypothesis]]:
    """A text for each row of `noise`. Tokens with less than `least_share` of the likeliest one's
    probability are cut. `uniforms` (graphs, searches, steps) is the only source of randomness."""
    steps = network.start(memory, noise, beam=1)
    texts = torch.full(uniforms.shape, EOS, device=noise.device)
    text_log_probs = torch.zeros(uniforms.shape, device=noise.device)
    held = torch.arange(len(noise), device=noise.device)
    tokens = texts[:, :, 0].clone()
    going = torch.ones_like(tokens, dtype=torch.bool)

    while len(held):
        log_probs = _next_log_probs(network.step(tokens.flatten(), steps), steps.step, lengths)
        best, words = log_probs.topk(_SAMPLED_WORDS)
        shares = ((best - best[..., :1]) / temperature).exp()
        bounds = shares.masked_fill_(shares < least_share, 0).cumsum(2)
        drawn = uniforms[held, :, steps.step, None] * bounds[..., -1:]
        choice = (bounds < drawn).sum(2, keepdim=True)
        tokens = words.gather(2, choice)[..., 0]
        texts[held, :, steps.step] = tokens
        text_log_probs[held, :, steps.step] = best.gather(2, choice)[..., 0]
        going &= tokens != EOS
        steps.advance()

        open_graphs = going.any(1)
        if _worth_dropping(open_graphs):
            held, tokens, going = held[open_graphs], tokens[open_graphs], going[open_graphs]
            lengths = Lengths(lengths.least[open_graphs], lengths.most[open_graphs])
            steps.select(open_graphs.nonzero()[:, 0])

    def finished(tokens: list[int], log_probs: list[float]) -> Hypothesis:
        end = tokens.index(EOS) + 1
        return Hypothesis(tokens[:end], log_probs[:end], sum(log_probs[:end]))

    return [
        list(map(finished, *rows))
        for rows in zip(texts.tolist(), text_log_probs.tolist(), strict=True)
    ]


def _worth_dropping(open_graphs: Tensor) -> bool:
    """Dropping graphs copies the others' caches, so it waits until an eighth have finished."""
    return 8 * int((~open_graphs).sum()) >= len(open_graphs)


def _top(log_probs: Tensor, scores: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """The best continuations of each search: their scores, and places in beam * vocabulary."""
    return log_probs.add_(scores[..., None]).flatten(1).topk(count)
