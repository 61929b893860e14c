"""What requests may hold. These classes check the options, and describe them to OpenAPI."""

import re
from dataclasses import fields
from typing import Any, TypeVar

from fastapi import Response
from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import to_json
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.graphs.entities.selection import CHOICES, Selection
from g2t_fairseq.graphs.formats.records import json_items

REQUEST = "the request"
_TRIPLES = [["Ada_Lovelace", "birthPlace", "London"]]
Body = TypeVar("Body", bound=BaseModel)


class Strict(BaseModel):
    """It takes no "3" for a 3."""

    model_config = ConfigDict(strict=True)


class Choice(Strict):
    """Which entities and facts are wanted."""

    entity: str | list[str] = []
    max_facts: int | None = None
    include: str | list[str] = []
    exclude: str | list[str] = []

    def selection(self) -> Selection:
        """These options as the readers take them."""
        return Selection(**{name: getattr(self, name) for name in CHOICES})


class _Graph(Strict):
    triples: Any = Field(
        None, description="[subject, predicate, object] lists", examples=[_TRIPLES]
    )


_SETTINGS: dict[str, Any] = {field.name: (field.type, field.default) for field in fields(Settings)}
DescribeBody: Any = create_model("DescribeBody", __base__=(_Graph, Choice), **_SETTINGS)
DESCRIBE_OPTIONS = (*_SETTINGS, *CHOICES)


class CheckBody(_Graph):
    """A graph and the texts to check against it."""

    descriptions: Any = Field(None, examples=[["Ada Lovelace was born in Paris."]])


class ReadBody(Choice):
    """A file's content, and how to read it."""

    text: str = Field(examples=["Ada_Lovelace | birthPlace | London"])
    name: str = Field("", max_length=255, description="the file's name, which may show its format")
    input_format: str | None = None
    subject_column: str | None = None


def parsed(content: bytes, kind: type[Body]) -> tuple[dict[str, Any], Body]:
    """A request's JSON object, and its options. It goes through the reader of JSON files, so it has
    the same limits and messages."""
    try:
        lines = re.split(r"\r?\n", content.decode("utf-8-sig"))
    except UnicodeError:
        raise InputError("not UTF-8 text", REQUEST) from None
    items = [item for _, item in json_items(lines, REQUEST)]
    if len(items) != 1 or not isinstance(items[0], dict):
        raise InputError("expected one JSON object", REQUEST)
    try:
        return items[0], kind.model_validate(items[0])
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{first['loc'][0]}: {first['msg']}", REQUEST) from None


def lines_in(text: str) -> list[str]:
    """The lines of a file's content that was sent as a string, as `read_lines` would give them."""
    return re.split(r"\r\n|[\r\n]", text.removeprefix("\ufeff"))


def documented(kind: type[BaseModel]) -> dict[str, Any]:
    """What a route tells OpenAPI about a body that it parses by itself."""
    content = {"application/json": {"schema": kind.model_json_schema()}}
    return {"requestBody": {"required": True, "content": content}}


def answer(fields: dict[str, Any], status: int = 200) -> Response:
    """JSON as the commands print it."""
    return Response(to_json(fields), status, media_type="application/json")
