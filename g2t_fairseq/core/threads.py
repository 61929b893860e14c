"""How many threads a model may use."""

import os


def thread_count() -> int:
    """What OMP_NUM_THREADS says, as for torch, or else the cores that this process may use."""
    if (asked := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(asked):
        return int(asked)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
