"""Which column of a table names its rows. The word lists are model-written."""

import re
from collections.abc import Sequence

from g2t_fairseq.core.names import predicate_name
from g2t_fairseq.core.values.columns import Column

NAME_KEYS = ("name", "full name", "fullname", "full_name", "title", "label")  # the best first
_SOME_NAME = re.compile(r"(?:name|title)$|^name\b")
# Such a name is that of something else than the row.
_ANOTHERS = re.compile(
    r"\b(?:contact|owner|manager|ceo|author|artist|director|parent|user|file|host|country|state|city"
    r"|county|region|area|category|type|brand|job|street|alt|former|old|first|last|sur)"
    r"[ -]?(?:name|title)"
)
_INDEX = re.compile(r"|index|unnamed: ?\d+|column ?1|x|\.\.\.1|#|row|__index_level_0__")


def is_index(header: str, cells: Sequence[object]) -> bool:
    """Whether it is the row number that pandas or R adds."""
    counts = all(re.fullmatch(r"\d+", str(cell)) for cell in cells)
    return counts and bool(_INDEX.fullmatch(header.lower()))


def subject_columns(
    header: Sequence[str], columns: Sequence[Column], rows: Sequence[Sequence[object]]
) -> list[int]:
    """The likeliest one, by the headers and by these first rows; or a first and a last name."""
    names = [predicate_name(name).lower() for name in header]
    parts = [n.replace(" ", "") for n in names]
    halves = [
        [at for at, name in enumerate(parts) if name in spellings][:1]
        for spellings in (
            ("firstname", "givenname", "forename"),
            ("lastname", "familyname", "surname"),
        )
    ]
    if all(halves) and not {"name", "fullname"} & set(parts):
        return halves[0] + halves[1]

    def rank(at: int) -> tuple[int, int]:
        cells = [str(row[at]) for row in rows if row[at]]
        filled, distinct = len(cells) / len(rows), len(set(cells)) / max(len(cells), 1)
        is_text = columns[at].kind in ("name", "text")
        if names[at] in NAME_KEYS and filled >= 0.5 and (distinct >= 0.5 or "name" in names[at]):
            return 0, NAME_KEYS.index(names[at])
        if is_index(header[at], cells) or not cells:
            return 9, at
        if filled < 0.75 or distinct < 0.8:
            return 4 if is_text else 6, at
        if is_text and _SOME_NAME.search(names[at]) and not _ANOTHERS.search(names[at]):
            return 1, at
        return 2 if is_text else 3 if columns[at].kind == "code" and not cells[
            0
        ].isdigit() else 5, at

    return [min(range(len(header)), key=rank)]
