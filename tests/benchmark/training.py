"""Training speed against other implementations, each in its own process.

micrograd is a minimal autograd library. "eager" is minineuron without its compiler. A Workload
holds a net's layer sizes and the batch size (`batch`). If `is_sparse`, half of its inputs are 0,
like the pixels of an image.
"""

import math
import sys
from importlib.util import find_spec

from . import implementations
from .implementations import Workload
from .timing import print_table, run_worker

# The module that each baseline imports. "unrolled" is generated straight-line Python.
BASELINES = {
    "unrolled": "math",
    "micrograd": "micrograd",
    "pytorch": "torch",
    "scikit_learn": "sklearn",
}
# (workload, epochs for compiled and unrolled code). The other implementations run fewer epochs.
WORKLOADS = [
    (Workload([2, 2, 1]), 400),
    (Workload([4, 8, 3]), 200),
    (Workload([2, 16, 16, 1]), 200),
    (Workload([3, 5, 2]), 200),
    (Workload([10, 12, 6, 2]), 200),
    (Workload([2, 2, 1], activation="sigmoid"), 400),
    (Workload([2, 2, 1], activation="sigmoid", row_count=4), 20_000),
    (Workload([64, 32, 10]), 50),
    (Workload([64, 32, 10], is_sparse=True), 100),
    (Workload([784, 32, 10], row_count=32), 150),
    (Workload([4, 8, 3], batch=32), 200),
    (Workload([2, 16, 16, 1], batch=32), 200),
    (Workload([64, 32, 10], batch=32), 50),
]


def is_supported(name, workload):
    """Return whether the implementation `name` is installed and applies to `workload`."""
    if workload.batch > 1 and name not in ("pytorch", "scikit_learn"):
        return False
    has_activation = workload.activation == "relu" or name == "unrolled"
    return has_activation and find_spec(BASELINES.get(name, "math"))


def measure_implementation(name, workload, epochs):
    """Return the microseconds per row and the loss. Slow implementations run fewer rows."""
    is_wide = workload.sizes[0] >= 64
    repeat = 7 if not is_wide else 3 if name == "minineuron" else 1
    if name in ("pytorch", "scikit_learn"):
        epochs, repeat = 20, 1
    elif name in ("micrograd", "eager"):
        workload, epochs = (workload._replace(row_count=8), 1) if is_wide else (workload, 3)
    return run_worker(implementations.__name__, name, workload, epochs, repeat=repeat)


def format_workload(workload):
    sizes, batch_size, activation, row_count, is_sparse = workload
    notes = [activation] * (activation != "relu") + ["4 rows"] * (row_count == 4)
    notes += [f"batch {batch_size}"] * (batch_size > 1) + ["pixels"] * is_sparse
    return ", ".join(["-".join(map(str, sizes)), *notes])


def format_ratio(ratio):
    return f"{ratio:.{0 if ratio > 20 else 2}f}x" if ratio else "-"


def main():
    rows = [["net", "us/row", *BASELINES, "micrograd/eager"]]
    for workload, epochs in WORKLOADS:
        microseconds, expected_loss = measure_implementation("minineuron", workload, epochs)
        times = {}
        for name in *BASELINES, "eager":
            if is_supported(name, workload):
                times[name], loss = measure_implementation(name, workload, epochs)
                if not math.isclose(loss, expected_loss, rel_tol=1e-9):
                    sys.exit(f"the loss of {name} on {workload} is {loss}, not {expected_loss}")
        ratios = [times.get(name, 0) / microseconds for name in BASELINES]
        ratios.append(times.get("micrograd", 0) / times.get("eager", 1))
        rows.append([format_workload(workload), f"{microseconds:.3g}", *map(format_ratio, ratios)])
    print("Training: each baseline's time divided by minineuron's. All reached the same loss.")
    print_table(rows)
