"""Passing on to clients what a model says in the log."""

import logging
from collections.abc import Collection


class PredicateWarnings(logging.Handler):
    """A model says only once, in the log, that it does not know a predicate. This keeps what it
    said, so that each client whose graph has that predicate is told."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._said: dict[str, str] = {}

    def emit(self, record: logging.LogRecord) -> None:
        if isinstance(record.args, tuple) and len(record.args) == 1:
            self._said[str(record.args[0])] = record.getMessage().removeprefix("warning: ")

    def about(self, predicates: Collection[str]) -> list[str]:
        """What has been said of any of these."""
        return [self._said[name] for name in dict.fromkeys(predicates) if name in self._said]
