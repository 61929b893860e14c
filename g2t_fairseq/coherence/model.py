"""A trained coherence model, and its JSON file."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from g2t_fairseq.coherence.content_model import ContentModel
from g2t_fairseq.coherence.grid import Grid, GridSettings
from g2t_fairseq.coherence.lsa import Lsa
from g2t_fairseq.coherence.sentences import Sentence
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.storage.files import replacing
from g2t_fairseq.storage.stored import COHERENCE_MODEL

SHIPPED = Path(__file__).parents[1] / "pretrained" / "coherence-en.json"


@dataclass
class CoherenceModel:
    """A linear function of the grid's features and, in a combined model, of both baselines'."""

    settings: GridSettings
    weights: np.ndarray
    lsa: Lsa | None = None
    content: ContentModel | None = None

    def features(self, sentences: Sequence[Sentence]) -> np.ndarray:
        """The vector that `weights` is multiplied with."""
        grid = Grid.of(sentences, self.settings.coreference).features(self.settings)
        more = [part.features(sentences) for part in (self.lsa, self.content) if part]
        return np.concatenate([grid, *more])

    def score(self, sentences: Sequence[Sentence]) -> float:
        """Higher is more coherent. Only differences between scores have a meaning."""
        # Rounded, so that orders with equal features tie whatever the order of the additions.
        return round(float(self.features(sentences) @ self.weights), 9)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as JSON."""
        stored = COHERENCE_MODEL.stamped(
            {"grid": asdict(self.settings), "weights": self.weights.tolist()}
        )
        for key, part in (("lsa", self.lsa), ("content", self.content)):
            if part:
                stored[key] = part.state()
        with replacing(Path(path)) as stream:
            print(json.dumps(stored, ensure_ascii=False), file=stream)

    @classmethod
    def load(cls, path: str | os.PathLike[str] | None = None) -> "CoherenceModel":
        """Read a file that `save` wrote, or by default the shipped English grid model."""
        path = path or SHIPPED
        stored = COHERENCE_MODEL.read_json(os.fspath(path))
        with suppress(KeyError, TypeError, ValueError):
            model = cls(
                GridSettings(**stored["grid"]),
                np.array(stored["weights"], dtype=float),
                Lsa(**stored["lsa"]) if "lsa" in stored else None,
                ContentModel(**stored["content"]) if "content" in stored else None,
            )
            if np.isfinite(model.score([])):
                return model
        raise InputError(COHERENCE_MODEL.damaged, path)
