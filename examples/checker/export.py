"""Writes a training checkpoint as the small file that the package ships."""

import argparse

import torch
from safetensors.torch import save_file

from g2t_fairseq.faithfulness.learned.network import Entailer


def main() -> None:
    """Keep the trained weights in half precision, with the backbone's name and hash."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint")
    parser.add_argument("out")
    args = parser.parse_args()
    with torch.serialization.safe_globals([argparse.Namespace]):
        state = torch.load(args.checkpoint, "cpu", weights_only=True)
    options = state["cfg"]["model"]
    weights = {name.removeprefix("network."): w.half() for name, w in state["model"].items()}
    about = {"format": "1", "backbone": options.backbone, "rank": str(options.adapter_rank)}
    save_file(weights, args.out, about | {"sha256": Entailer(options.backbone).sha256})


if __name__ == "__main__":
    main()
