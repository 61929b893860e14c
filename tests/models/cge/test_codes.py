import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from support import PLUGIN, TRAIN, fairseq, g2t, generated, write_records

from g2t_fairseq import Describer, InputError
from g2t_fairseq.models.cge.network.codes import code_points, matched_codes
from g2t_fairseq.models.protocol import distinct_in_turn
from g2t_fairseq.models.texts import Text

WORDINGS = ("{0} was born in {1}.", "{1} is the birthplace of {0}.", "Born in {1} was {0}.")
PAIRS = [(f"{a}{b}", f"{b.title()}{a.lower()}") for a in ("Al", "Bo", "Cy") for b in ("dan", "ko")]


@given(st.lists(st.integers(1, 8), min_size=1, max_size=6), st.integers(2, 5), st.integers(0, 99))
def test_the_matching_is_scipys(sizes, codes, seed):
    scores = np.random.default_rng(seed).normal(size=(sum(sizes), codes))
    expected = [
        code
        for of_graph in np.split(scores, np.cumsum(sizes)[:-1])
        for start in range(0, len(of_graph), codes)
        for code in linear_sum_assignment(of_graph[start : start + codes], maximize=True)[1]
    ]
    graphs = torch.arange(len(sizes)).repeat_interleave(torch.tensor(sizes))
    assert matched_codes(torch.tensor(scores), graphs).tolist() == expected


def test_codes_lie_round_the_mean_of_z():
    points = code_points(3, 8, torch.device("cpu"))
    assert points.sum(0).tolist() == pytest.approx([0] * 8, abs=1e-6)
    assert (points @ points.T).flatten().tolist() == pytest.approx([8, -4, -4, -4] * 2 + [8])


def test_a_beam_gives_its_next_text_rather_than_a_twin():
    beams = [["A, b.", "C."], ["a b.", "D.", "E."]]
    chosen = distinct_in_turn([[Text(text, 0, []) for text in beam] for beam in beams], 6)
    assert [text.text for text in chosen] == ["A, b.", "D.", "C.", "E.", "A, b.", "a b."]


def test_each_code_learns_one_of_a_corpuss_wordings(tmp_path):
    """The references come in changing order, and the codes take over from a Gaussian z."""
    records = [
        {
            "triples": [[name, "birthPlace", place]],
            "references": [WORDINGS[(at + turn) % 3].format(name, place) for turn in range(3)],
        }
        for at, (name, place) in enumerate(PAIRS * 3)
    ]
    for split in ("train", "dev", "test"):
        write_records(tmp_path / f"{split}.jsonl", records)
    g2t("prepare", tmp_path, "--out", tmp_path / "data")
    flags = [tmp_path / "data", *TRAIN, "--augment", 0, "--latent-dim", 4, "--posterior", "plan"]
    flags += ["--disable-validation", "--save-interval", 1000]
    first, coded = (tmp_path / name / "checkpoint_last.pt" for name in ("first", "coded"))
    fairseq("train", *flags, "--max-update", 2, "--save-dir", first.parent)
    more = ["--max-update", 120, "--save-dir", coded.parent, "--finetune-from-model", first]
    fairseq("train", *flags, *more, "--codes", 3)

    # A beam of one leaves the codes alone to make the texts differ.
    graphs = [[[name, "birthPlace", place]] for name, place in PAIRS]
    orders = set()
    for pair, texts in zip(
        PAIRS, Describer(coded).describe_all(graphs, strategy="latent", beam=1), strict=True
    ):
        orders.add(tuple([w.format(*pair) for w in WORDINGS].index(text) for text in texts))
    assert [sorted(order) for order in orders] == [[0, 1, 2]]

    words = [tmp_path / "data", *PLUGIN, "--path", coded, "--sampling-latent", "--nbest", 7]
    assert {len(set(texts)) for texts in generated(fairseq("generate", *words).stdout)} == {7}
    again = ["--max-update", 1, "--save-dir", tmp_path / "again", "--finetune-from-model"]
    with pytest.raises(InputError, match="was trained with --codes 3"):
        fairseq("train", *flags, *again, coded)
    with pytest.raises(InputError, match="--codes must be from 2 to 6, and at most --latent-dim"):
        fairseq("train", *flags, *again, first, "--codes", 5)
