"""What the page's requests may hold."""

from typing import Literal

from pydantic import Field

from g2t_fairseq.core import limits
from g2t_fairseq.server.bodies import Choice, Strict
from g2t_fairseq.storage.files import ENCODING
from g2t_fairseq.storage.shipped import PATTERNS

# The kinds of core/values/columns.py that a user may give a column.
Kind = Literal["code", "number", "decimal comma", "year", "day first", "month first", "truth"]
Shown = Literal["all", "review", "shapes", "samples", "edited", "signed"]


class How(Choice):
    """How to read a file. Its format, sheet and columns are told from the file if not given."""

    input_format: str | None = None
    subject_column: str | None = None
    sheet: str | None = None
    encoding: str = Field(ENCODING, pattern=r"^[\w.-]{1,40}$")
    types: dict[str, Kind] = Field({}, description="by column; `code` keeps cells as written")


class Worded(Strict):
    """A request that depends on the wording."""

    wording: str | None = Field(None, description="a wording file's text; by default the server's")


class Drafting(Strict):
    """Which model words the typical rows."""

    model: str = PATTERNS


class Run(Worded, Drafting):
    """How to describe each row."""

    n: int = 1


class Listing(Worded):
    """Which rows are wanted."""

    show: Shown = "all"
    search: str = Field("", max_length=200, description="words that a row's cells must have")
    column: str = Field("", description="rows that fill it come first")
    start: int = Field(0, ge=0, lt=2**31)
    count: int = Field(10, ge=1, le=100)


class Editing(Strict):
    """A change to one row."""

    text: str | None = Field(
        None,
        max_length=limits.DESCRIPTION_CHARACTERS,
        description="an empty one brings the written text back",
    )
    index: int = Field(0, ge=0, lt=limits.TEXTS, description="which of the row's texts")
    signed: bool | None = Field(None, description="a person has read the row and accepts it")


class Checking(Worded):
    """A text to hold against one row's facts."""

    text: str = Field(max_length=limits.DESCRIPTION_CHARACTERS)
