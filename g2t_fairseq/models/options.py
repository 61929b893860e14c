"""Declaring the options of fairseq's commands."""

from dataclasses import field
from typing import Any


def option(default: Any, meaning: str) -> Any:
    """A config field, and so a command-line flag."""
    return field(default=default, metadata={"help": meaning})
