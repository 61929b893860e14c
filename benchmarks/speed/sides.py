"""The two systems that the benchmarks compare: ours, and fairseq's stock transformer on linearised
triples, with the same BPE, width and decoder depth."""

import random
import runpy
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from fairseq import options, tasks
from fairseq.dataclass.utils import convert_namespace_to_omegaconf
from fairseq.trainer import Trainer

from benchmarks.data.corpora import shared_data
from g2t_fairseq import prepare
from g2t_fairseq.models.cge.config import CgeVaeConfig
from g2t_fairseq.models.cge.encoding.pairs import Pair
from g2t_fairseq.models.cge.encoding.vocabulary import Vocabulary
from g2t_fairseq.storage.prepared import MANIFEST, Prepared

RECIPE = runpy.run_path(str(Path(__file__).parents[2] / "examples/webnlg/rows.py"))["RECIPE"]
FIRST_SYMBOL = 4  # fairseq's dictionaries add their own four


class Data:
    """Prepared data in our vocabulary's ids."""

    def __init__(self, folder: Path) -> None:
        self.prepared = Prepared(folder)
        self.vocabulary = Vocabulary.from_state(self.prepared.vocabulary)

    def pairs(self, split: str) -> list[Pair]:
        return [Pair.from_stored(record) for record in self.prepared.records(split)]


def prepare_both(work: Path, corpus: Path | None = None) -> Data:
    """Writes `work`/ours and `work`/stock, from WebNLG unless another corpus is given. Stock's
    words are our vocabulary's ids."""
    if not (work / "ours" / MANIFEST).exists():
        prepare(corpus or shared_data() / "webnlg", work / "ours", lang="en")
    data = Data(work / "ours")
    folder = work / "stock"
    folder.mkdir(exist_ok=True)
    symbols = "".join(f"{index} 1\n" for index in range(FIRST_SYMBOL, len(data.vocabulary)))
    for side in ("graph", "text"):
        (folder / f"dict.{side}.txt").write_text(symbols)
    for split in ("train", "valid"):
        pairs = [
            {"graph": example.graph.linearised()[:-1], "text": data.vocabulary.encode(text)}
            for example in data.pairs(split)
            for text in example.references[: None if split == "train" else 1]
        ]
        for side in ("graph", "text"):
            lines = "".join(" ".join(map(str, pair[side])) + "\n" for pair in pairs)
            (folder / f"{split}.graph-text.{side}").write_text(lines)
    return data


def our_flags(work: Path, updates: int) -> list[str]:
    return [str(work / "ours"), *RECIPE, "--max-update", str(updates)]


def stock_flags(work: Path, updates: int, rate: float = 0.002) -> list[str]:
    """Pre-norm, tied embeddings, linear decay, and as many texts in a batch as ours has."""
    ours = CgeVaeConfig()
    sizes = "".join(
        f" --{part}-embed-dim {ours.embed_dim} --{part}-ffn-embed-dim {ours.ffn_dim}"
        f" --{part}-attention-heads {ours.heads} --{part}-normalize-before"
        for part in ("encoder", "decoder")
    )
    flags = f"""--task translation -s graph -t text --dataset-impl raw --arch transformer {sizes}
        --encoder-layers 4 --decoder-layers {ours.decoder_layers} --share-all-embeddings
        --dropout 0.1 --criterion label_smoothed_cross_entropy --label-smoothing 0.1
        --optimizer adam --adam-betas (0.9,0.98) --weight-decay 0.01 --clip-norm 1 --lr {rate}
        --lr-scheduler polynomial_decay --warmup-updates {updates // 10 + 1}
        --total-num-update {updates} --max-update {updates} --max-tokens 2700
        --required-batch-size-multiple 1 --num-workers 0"""
    return [str(work / "stock"), *flags.split()]


def clock() -> float:
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return time.perf_counter()


class Side:
    """An untrained model in fairseq's own trainer, with an epoch's batches in a random order."""

    def __init__(self, flags: list[str], words_of: Callable[[int], int]) -> None:
        """`words_of` gives the number of words in the references of a dataset's item."""
        self.cfg = cfg = convert_namespace_to_omegaconf(
            options.parse_args_and_arch(options.get_training_parser(), flags)
        )
        torch.manual_seed(1)
        self.task = tasks.setup_task(cfg.task)
        self.model = self.task.build_model(cfg.model)
        self.trainer = Trainer(cfg, self.task, self.model, self.task.build_criterion(cfg.criterion))
        self.batches = list(self.trainer.get_train_iterator(1).frozen_batches)
        random.Random(1).shuffle(self.batches)
        self.words_of = words_of

    def train(self, first: int, count: int) -> tuple[int, float]:
        """Words and seconds for so many updates, batching and the optimiser included."""
        dataset = self.task.dataset("train")
        batches = self.batches[first : first + count]
        start = clock()
        for batch in batches:
            self.trainer.train_step([dataset.collater([dataset[index] for index in batch])])
        seconds = clock() - start
        return sum(self.words_of(index) for batch in batches for index in batch), seconds

    def trained_parameters(self) -> int:
        """Stock's encoder layers also hold unused copies, which no optimiser state is made for."""
        state: Any = self.trainer.optimizer.optimizer.state
        return sum(param.numel() for param in state)


def our_side(work: Path, data: Data, *flags: str) -> Side:
    import g2t_fairseq.tasks.graph_to_text  # noqa: F401

    words = [sum(len(text.split()) for text in e.references) for e in data.pairs("train")]
    # Augmented examples come after the real ones, and count for nothing.
    return Side([*our_flags(work, 10_000), *flags], lambda n: words[n] if n < len(words) else 0)


def stock_side(work: Path, data: Data) -> Side:
    words = [len(text.split()) for e in data.pairs("train") for text in e.references]
    return Side(stock_flags(work, 10_000), words.__getitem__)
