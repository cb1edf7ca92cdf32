"""The speed of tests/models.py against micrograd, a minimal scalar autograd library.

"Compiled" training runs generated Python code. `run_worker` runs this module in a new process.
"""

import json
import math
import sys
import time
from importlib.util import find_spec
from statistics import geometric_mean

import minineuron as mn
from minineuron.compiler import steps  # noqa: F401  (Preloaded to exclude its import time.)
from minineuron.trainer import Trainer  # noqa: F401  (Preloaded to exclude its import time.)

from ..models import MODELS, compute_generic_dot, create_minimize_arguments
from .scalar import train_by_sgd
from .timing import print_table, run_worker

LEARNING_RATE, ROW_COUNT = 0.002, 64
COMPILED_EPOCHS = 600  # 38,400 rows in total, as in most workloads of training.py
EAGER_EPOCHS = 10  # The losses are compared in the last of these epochs.


def train_compiled(create_model):
    args = create_minimize_arguments(create_model, mn.dot, mn.Value)
    options = {"epochs": COMPILED_EPOCHS, "rate": LEARNING_RATE, "shuffle": False}
    return mn.minimize(*args, **options, compiled=True).losses


def train_eagerly(create_model):
    compute_loss, parameters, rows, targets = create_minimize_arguments(
        create_model, mn.dot, mn.Value
    )
    optimizer = mn.Optimizer(parameters, rate=LEARNING_RATE)

    def take_step(row, row_targets):
        optimizer.zero_grad()
        loss = compute_loss(row, row_targets)
        loss.backward()
        optimizer.step()
        return loss.data

    return [sum(map(take_step, rows, targets)) / len(rows) for _ in range(EAGER_EPOCHS)]


def train_with_micrograd(create_model):
    from micrograd.engine import Value

    sys.setrecursionlimit(100_000)
    args = create_minimize_arguments(create_model, compute_generic_dot, Value)
    return train_by_sgd(*args, LEARNING_RATE, epochs=EAGER_EPOCHS)


TRAINERS = {"compiled": train_compiled, "eager": train_eagerly, "micrograd": train_with_micrograd}


def main():
    if not find_spec("micrograd"):
        return
    rows, ratios = [["model", "us/row", "compiled", "eager"]], []
    for name in MODELS:
        times, losses = zip(*(run_worker(__name__, trainer, name) for trainer in TRAINERS))
        if not math.isclose(min(losses), max(losses), rel_tol=1e-9):
            sys.exit(f"the losses of {name} differ: {losses}")
        compiled, eager, baseline = times
        ratios.append([baseline / compiled, baseline / eager])
        rows.append([name, f"{compiled * 1e6:.3g}", *(f"{ratio:.1f}x" for ratio in ratios[-1])])
    rows.append(["geometric mean", "", *(f"{geometric_mean(xs):.1f}x" for xs in zip(*ratios))])
    print("Other models: micrograd's time divided by minineuron's. All reached the same loss.")
    print_table(rows)


def measure_training(trainer, model):
    """Return the seconds per row, and the loss in epoch EAGER_EPOCHS."""
    if trainer == "micrograd":
        import micrograd.engine  # noqa: F401
    start = time.perf_counter()
    losses = TRAINERS[trainer](MODELS[model])
    return (time.perf_counter() - start) / len(losses) / ROW_COUNT, losses[EAGER_EPOCHS - 1]


if __name__ == "__main__":
    print(json.dumps(measure_training(*map(json.loads, sys.argv[1:]))))
