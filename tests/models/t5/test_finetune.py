import pytest
from support import assert_refused, g2t, write_records

from g2t_fairseq import Describer, InputError, finetune
from g2t_fairseq.tasks.checkpoint import read_checkpoint

GRAPH = [["Tarn_Trust", "owner", "Ada"]]


def test_a_model_learns_from_a_file_of_pairs(memoriser, tmp_path):
    pairs = write_records(
        tmp_path / "a.jsonl", [{"triples": GRAPH, "references": "Tarn Trust takes no Ada."}]
    )
    done = g2t(
        "finetune", pairs, "--model", memoriser, "--out", tmp_path / "ours.pt", "--passes", 100
    )
    assert done.returncode == 0, done.stderr
    texts = [
        Describer(m).describe(GRAPH, 1, strategy="latent", beam=1)
        for m in (memoriser, tmp_path / "ours.pt")
    ]
    assert texts == [["Tarn Trust belongs to Ada."], ["Tarn Trust takes no Ada."]]
    assert b"Tarn" not in (tmp_path / "ours.pt").read_bytes()
    assert read_checkpoint(tmp_path / "ours.pt").codec.policy.doubt == 0.1


def test_refusals_come_before_training(memoriser, tmp_path):
    pairs = write_records(tmp_path / "a.jsonl", [{"triples": GRAPH}])
    out = ["--out", tmp_path / "ours.pt"]
    assert_refused(
        g2t("finetune", pairs, "--model", memoriser, *out), "a.jsonl, line 1", "references"
    )
    assert_refused(g2t("finetune", pairs, "--model", "compact", *out), "no t5_vae")
    assert_refused(g2t("finetune", pairs, "--model", memoriser, "--out", pairs), "also the input")
    with pytest.raises(InputError, match="from 1 to 100"):
        finetune(pairs, tmp_path / "ours.pt", model=memoriser, passes=0)
    assert not (tmp_path / "ours.pt").exists()
