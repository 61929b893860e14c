import pytest
import torch
from support import ROOT

from g2t_fairseq import InputError
from g2t_fairseq.models.cge.encoding.vocabulary import Vocabulary
from g2t_fairseq.storage.prepared import Prepared
from g2t_fairseq.storage.stored import CHECKPOINT, Format

RELEASED = ROOT / "tests" / "released" / "6ecd449"


def test_every_older_version_passes_through_the_later_upgrades():
    kind = Format("damaged", [lambda s, _: s | {"b": s["a"] + 1}, lambda s, _: {"c": 2 * s["b"]}])
    for stored in ({"format": 1, "a": 2}, {"format": 2, "b": 3}, kind.stamped({"c": 6})):
        assert kind.upgraded(stored, "file") == {"format": 3, "c": 6}
    with pytest.raises(InputError, match="file: format 4 needs a newer"):
        kind.upgraded({"format": 4}, "file")
    for stored in ({"format": 1}, {"format": 0}, {"format": "1"}, {}, [1]):
        with pytest.raises(InputError, match="file: damaged"):
            kind.upgraded(stored, "file")


def test_format_1_gains_its_language_and_layout():
    prepared = Prepared(RELEASED / "prepared")
    state = CHECKPOINT.upgraded(torch.load(RELEASED / "checkpoint.pt")["task_state"], "")
    assert (prepared.language, state["language"], state["family"]) == ("en", "en", "cge")
    assert state["codec"]["vocabulary"] == prepared.vocabulary
    assert Vocabulary.from_state(prepared.vocabulary).layout.first_byte == 8 + 17


@pytest.mark.parametrize(
    ("text", "augmented", "language"),
    [
        ("the town is in the north", False, "en"),
        ("a cidade fica perto de the Hague", False, "und"),
        ("a cidade fica perto de the Hague", True, "und"),
        ("город лежит на севере the", False, "ru"),
    ],
)
def test_the_language_of_a_format_1_checkpoint(text, augmented, language):
    learned = Vocabulary.learn([text] * 3, 100)
    state = {"format": 1, "vocabulary": {"codes": learned.codes, "pieces": learned.pieces}}
    state |= {"largest_graph": 1, "facts": [] if augmented else None, "predicates": None}
    assert CHECKPOINT.upgraded(state, "")["language"] == language
