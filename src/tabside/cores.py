"""How many cores this process may use."""

import os


def usable_cores() -> int:
    """A container may be held to fewer cores than its machine has."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1
