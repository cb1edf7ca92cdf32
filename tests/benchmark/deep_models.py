"""The speed of tests/deep_models.py against a minimal scalar autograd, and of the example GPT.

"Compiled" training runs generated Python code. `run_worker` runs this module in a new process.
"""

import json
import math
import resource
import sys
import time
from statistics import geometric_mean

import minineuron as mn
from minineuron.compiler import steps  # noqa: F401  (Preloaded to exclude its import time.)
from minineuron.docs.course import gpt, words
from minineuron.trainer import Trainer  # noqa: F401  (Preloaded to exclude its import time.)

from ..deep_models import DEEP_MODELS, GENERIC_OPERATIONS, MININEURON_OPERATIONS
from ..models import create_minimize_arguments
from .scalar import Scalar, train_by_sgd
from .timing import print_table, run_worker

LEARNING_RATE = 0.01
COMPILED_EPOCHS = 600  # 38,400 rows in total
BASELINE_EPOCHS = 5  # The losses are compared in the last of these epochs.

# Each trainer returns the number of rows that it processed, and its loss or peak memory.


def train_compiled(model_name):
    loss, parameters, rows, targets = create_minimize_arguments(
        DEEP_MODELS[model_name], MININEURON_OPERATIONS, mn.Value
    )
    options = {"epochs": COMPILED_EPOCHS, "rate": LEARNING_RATE, "shuffle": False, "compiled": True}
    losses = mn.minimize(loss, parameters, rows, targets, **options).losses
    return COMPILED_EPOCHS * len(rows), losses[BASELINE_EPOCHS - 1]


def train_baseline(model_name):
    loss, parameters, rows, targets = create_minimize_arguments(
        DEEP_MODELS[model_name], GENERIC_OPERATIONS, Scalar
    )
    losses = train_by_sgd(loss, parameters, rows, targets, LEARNING_RATE, epochs=BASELINE_EPOCHS)
    return BASELINE_EPOCHS * len(rows), losses[-1]


def train_gpt(step_count, compiled):
    """Return `step_count` and the peak memory in MB."""
    corpus = words.Words()
    model, examples = gpt.GPT(len(corpus.alphabet)), gpt.create_examples(corpus, step_count)
    options = {"epochs": 1, "rate": 0.005, "optimizer": "adam", "compiled": compiled}
    mn.minimize(model.compute_loss, model.parameters(), *examples, **options)
    max_rss = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss  # bytes on macOS, else KiB
    return step_count, max_rss >> (20 if sys.platform == "darwin" else 10)


TRAINERS = {"compiled": train_compiled, "baseline": train_baseline, "gpt": train_gpt}


def main():
    # The last column is the baseline's time divided by minineuron's. "us" is microseconds.
    rows, ratios = [["model", "us/row", "baseline over ours"]], []
    for name in DEEP_MODELS:
        seconds, loss = run_worker(__name__, "compiled", name)
        baseline_seconds, baseline_loss = run_worker(__name__, "baseline", name)
        if not math.isclose(loss, baseline_loss, rel_tol=1e-9):
            sys.exit(f"the losses of {name} differ: {loss} and {baseline_loss}")
        ratios.append(baseline_seconds / seconds)
        rows.append([name, f"{seconds * 1e6:.3g}", f"{ratios[-1]:.0f}x"])
    rows.append(["geometric mean", "", f"{geometric_mean(ratios):.0f}x"])
    print_table(rows)
    seconds, peak_mb = run_worker(__name__, "gpt", 1000, True, repeat=2)
    speedup = run_worker(__name__, "gpt", 100, False, repeat=2)[0] / seconds
    print(f"GPT: {seconds * 1e3:.1f} ms/step, {speedup:.1f}x as fast as eager, {peak_mb} MB.")


def measure_training(trainer, *arguments):
    """Return the seconds per row, and the loss or peak memory that `trainer` returns."""
    start = time.perf_counter()
    row_count, result = TRAINERS[trainer](*arguments)
    return (time.perf_counter() - start) / row_count, result


if __name__ == "__main__":
    print(json.dumps(measure_training(*map(json.loads, sys.argv[1:]))))
