"""What one update asks of a GPU, for our recipe and for stock: see docs/gpu.md. It needs no GPU.

Each operation is a kernel that the host must launch, and each read makes the host wait until the
GPU has finished all of them. A small model's speed on a GPU is set by these two counts.
"""

import argparse
import logging
import tempfile
from pathlib import Path
from typing import Any
from unittest import mock

import torch
from torch.utils._python_dispatch import TorchDispatchMode

from benchmarks.speed import sides

# These give the host a value, or a result whose size depends on values.
READS = {"_local_scalar_dense", "equal", "nonzero", "masked_select", "bincount", "_unique2"}
INDEXING = {"index", "index_put", "index_put_"}  # the same, if by a mask
SAMPLE = Path(__file__).parents[2] / "examples" / "webnlg" / "sample"


class Counts(TorchDispatchMode):
    """Counts torch's operations other than views, and those among them that are reads."""

    operations = reads = 0

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name = func.overloadpacket.__name__
        by_mask = name in INDEXING and any(getattr(i, "dtype", 0) == torch.bool for i in args[1])
        self.operations += func.namespace == "aten" and not func.is_view
        self.reads += name in READS or by_mask
        return func(*args, **kwargs or {})


def count_update(side: sides.Side) -> Counts:
    """A whole update of fairseq's trainer, once the optimiser's state exists."""
    dataset = side.task.dataset("train")
    sample = dataset.collater([dataset[index] for index in side.batches[0]])
    side.trainer.train_step([sample])
    counts, real = Counts(), torch.Tensor.tolist

    def tolist(tensor: torch.Tensor) -> Any:  # on a CPU this is no operation of torch's
        counts.reads += 1
        return real(tensor)

    with mock.patch.object(torch.Tensor, "tolist", tolist), counts:
        side.trainer.train_step([sample])
    return counts


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    logging.disable(logging.INFO)
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        data = sides.prepare_both(work, SAMPLE)
        ours = sides.our_side(work, data, "--precision", "fp32")
        for name, side in {"ours": ours, "stock": sides.stock_side(work, data)}.items():
            counts = count_update(side)
            print(f"{name}: {counts.reads} reads and {counts.operations:,} operations an update")


if __name__ == "__main__":
    main()
