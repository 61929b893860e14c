"""The versions of the stored formats, and the upgrades that bring an old file up to date.

Every stored file is opened through `upgraded`, so the rest of the code knows only the newest
format. To change a format, append a function to its `upgrades`; that also raises its version.
An upgrade spells out what the old version meant, and so never reads today's constants.
"""

import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.language import guess_language
from g2t_fairseq.core.record import Record
from g2t_fairseq.storage.files import place, read_lines

State = dict[str, Any]

_LAYOUT_1 = {
    "marks": ["<s>", "<pad>", "</s>", "<unk>", "<subject>", "<predicate>", "<object>", "<glue>"],
    "forms": [
        *("full", "lower", "capital", "head", "tail", "stem", "whole", "grouped", "unit"),
        *("whole_unit", "grouped_unit", "month_day", "month_nth", "day_month", "nth_month"),
        *("nth_of_month", "day_month_ru"),
    ],
    "slots": 300,
}


def _prepared_1_to_2(manifest: State, path: Path) -> State:
    """Format 2 states the language and the token layout."""
    train = path.with_name("train.jsonl")
    texts = (text for line in read_lines(train) for text in Record(json.loads(line)).references)
    vocabulary = manifest["vocabulary"] | {"layout": _LAYOUT_1}
    return manifest | {"language": guess_language(texts), "vocabulary": vocabulary}


def _checkpoint_1_to_2(state: State, _: Path) -> State:
    """Format 2 names the model family and the language, and holds the family's codec whole."""
    pieces = state["vocabulary"]["pieces"]
    if state["facts"] is not None:  # it stored the predicates of English corpora only
        is_english = state["predicates"] is not None
    else:  # names alone can bring "the" into another language's pieces, but not these verbs
        is_english = "▁the" in pieces and not {"▁is", "▁was", "▁has"}.isdisjoint(pieces)
    letters = [piece[-1] for piece in pieces if piece[-1].isalpha()]
    is_english &= 2 * sum(map(str.isascii, letters)) >= len(letters)
    other = "ru" if 2 * sum("а" <= c.lower() <= "я" for c in letters) > len(letters) else "und"
    codec = {key: state[key] for key in ("largest_graph", "facts", "predicates")}
    codec["vocabulary"] = state["vocabulary"] | {"layout": _LAYOUT_1}
    return {"family": "cge", "language": "en" if is_english else other, "codec": codec}


def _checkpoint_2_to_3(state: State, _: Path) -> State:
    """Format 3 gives a T5 model its policy and its backbone's revision, and keeps no names."""
    if state["family"] != "t5":
        return state
    codec = state["codec"] | {"revision": None}
    is_benchmarked, has_prior = codec["style"] == "WebNLG", "prior" in codec
    codec["policy"] = {
        "doubt": 1.0 if is_benchmarked else 0.1,
        "drafts": 1 if has_prior else 2,
        "budget": 3,
        "own_words": None if has_prior and not is_benchmarked else [],
    }
    if has_prior:  # `^ subject | predicate` weighed how the texts of that very subject open
        codec["prior"] = {f: w for f, w in codec["prior"].items() if not re.match(r"\^ .* \| ", f)}
    return state | {"codec": codec}


class Format(NamedTuple):
    """A kind of stored file."""

    damaged: str  # the message for a file that is not of this kind
    upgrades: Sequence[Callable[[State, Path], State]] = ()  # from version 1 to 2, 2 to 3, …

    @property
    def version(self) -> int:
        """The version that this release writes."""
        return len(self.upgrades) + 1

    def stamped(self, state: State) -> State:
        """`state` with the version, ready to be written."""
        return {"format": self.version, **state}

    def upgraded(self, state: Any, path: str | Path) -> State:
        """What was read from `path`, in the newest format."""
        version = state.get("format") if isinstance(state, dict) else None
        if type(version) is not int or version < 1:
            raise InputError(self.damaged, path)
        if version > self.version:
            raise InputError(f"format {version} needs a newer g2t_fairseq", path)
        try:
            for upgrade in self.upgrades[version - 1 :]:
                state = upgrade(state, Path(path))
        except (KeyError, TypeError, IndexError, AttributeError, json.JSONDecodeError):
            raise InputError(self.damaged, path) from None
        return state | {"format": self.version}

    def read_json(self, path: str | Path) -> State:
        """A JSON file of this kind, in the newest format."""
        try:
            return self.upgraded(json.loads("\n".join(read_lines(path))), path)
        except json.JSONDecodeError as error:
            cause = f"broken JSON ({error.msg}): {self.damaged}"
            raise InputError(cause, place(path, error.lineno)) from None
        except RecursionError:
            raise InputError(self.damaged, path) from None


PREPARED = Format("damaged; run `g2t prepare` again", [_prepared_1_to_2])
CHECKPOINT = Format(
    "not a checkpoint of g2t_fairseq, or a damaged one", [_checkpoint_1_to_2, _checkpoint_2_to_3]
)
COHERENCE_MODEL = Format("not a coherence model, or a damaged one")
