"""Which writer serves the models that a user names."""

from collections.abc import Callable, Sequence
from pathlib import Path

from g2t_fairseq.writers.writer import Writer


def _converted(files: Sequence[Path], device: str | None) -> Writer | None:
    from g2t_fairseq.models.t5.search.quantized import folder_of, has_gpu
    from g2t_fairseq.writers.converted import Converted

    if len(files) > 1 or not (device == "cpu" if device else not has_gpu()):
        return None
    return Converted(files[0], folder) if (folder := folder_of(files[0])).is_dir() else None


def _trained(files: Sequence[Path], device: str | None) -> Writer:
    """It also converts a T5 model, for the next time."""
    from g2t_fairseq.writers.trained import Trained

    return Trained(files, device)


# The first that gives a writer serves. Each imports what it needs only when it is asked.
WRITERS: list[Callable[[Sequence[Path], str | None], Writer | None]] = [_converted, _trained]


def writer_for(files: Sequence[Path], device: str | None) -> Writer:
    """The writer of these models, loaded."""
    return next(writer for opened in WRITERS if (writer := opened(files, device)))
