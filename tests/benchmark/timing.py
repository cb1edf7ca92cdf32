"""The timers and the table format that the benchmarks share."""

import gc
import json
import os
import subprocess
import sys
import timeit
from functools import partial

from minineuron.render.text import format_table

from ..helpers import ROOT


def time_function(function, repeat=5):
    """Return the minimum seconds over `repeat` calls, with the garbage collector enabled."""
    return min(timeit.repeat(function, setup=gc.enable, number=1, repeat=repeat))


def time_process(*command, repeat=20, cwd=ROOT):
    """Return the minimum wall-clock seconds over `repeat` runs of `command`."""
    run = partial(subprocess.run, command, cwd=cwd, stdout=subprocess.DEVNULL, check=True)
    return time_function(run, repeat=repeat)


def run_worker(module, *arguments, repeat=3):
    """Run `module` in `repeat` single-threaded processes, and return the fastest one's result.

    Each argument is passed as JSON. The module prints a JSON list that starts with its time.
    """
    command = [sys.executable, "-m", module, *map(json.dumps, arguments)]
    env = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    outputs = [subprocess.check_output(command, cwd=ROOT, env=env) for _ in range(repeat)]
    return min(map(json.loads, outputs))


def print_table(rows, label_count=1):
    """Print `rows` in columns, of which the first `label_count` are left-aligned."""
    print(format_table(rows, width=200, left_columns=label_count))
