"""Where the benchmarks find their data."""

import os
import sys
from pathlib import Path


def shared_data() -> Path:
    if "G2T_DATA" not in os.environ:
        sys.exit("Set G2T_DATA to the folder that holds webnlg/ (docs/install.md).")
    return Path(os.environ["G2T_DATA"])
