"""The flags of a chat model, and what a command that uses one does around its work."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from g2t_fairseq.cli.progress import note
from g2t_fairseq.core.settings import ChatOptions
from g2t_fairseq.storage.files import is_stream
from g2t_fairseq.storage.resuming import side_files
from g2t_fairseq.writers.chat.journal import Journal

if TYPE_CHECKING:
    from g2t_fairseq.describing.describer import Describer


def add_chat_arguments(parser: argparse.ArgumentParser, describes: bool = True) -> None:
    """Only a command that `describes` has a style and many requests."""
    group = parser.add_argument_group("with --model chat:NAME; a key is read from OPENAI_API_KEY")
    meaning = "such as http://127.0.0.1:11434/v1 (default: OPENAI_BASE_URL)"
    group.add_argument("--endpoint", metavar="URL", help=meaning)
    meaning = f"for one try of a request ({ChatOptions.timeout:.0f})"
    group.add_argument("--timeout", type=float, metavar="SECONDS", help=meaning)
    if describes:
        group.add_argument("--instruction", metavar="TEXT", help="on the texts' style")
        meaning = f"requests at a time ({ChatOptions.jobs})"
        group.add_argument("--jobs", type=int, metavar="N", help=meaning)


def chat_options(args: argparse.Namespace) -> dict[str, Any]:
    """Those that were given, for a `Describer`."""
    given = {field.name: getattr(args, field.name, None) for field in fields(ChatOptions)}
    return {name: value for name, value in given.items() if value is not None}


@contextmanager
def accounted(describer: "Describer", out: Path | None = None) -> Iterator[None]:
    """Keeps a chat model's answers beside `out` until the work is done, and says what they cost."""
    if not (endpoint := describer.endpoint):
        yield
        return
    path = side_files(out)[-1] if out and not is_stream(out) else None
    endpoint.journal = Journal(path)
    try:
        yield
    finally:
        used = endpoint.usage
        lost = f"; {used['unusable']:,} answers were empty, refused or cut off"
        note(
            f"{endpoint.model}: {used['requests']:,} requests, with {used['prompt_tokens']:,}"
            f" prompt and {used['completion_tokens']:,} completion tokens"
            + lost
            * bool(used["unusable"])
        )
    if path:
        path.unlink(missing_ok=True)
