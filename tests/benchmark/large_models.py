"""Wide nets, embeddings and the example GPT, against a baseline: version 0.3.0 of this package.

Each measurement has its own process, which runs this file as a script with one version of the
package on its path. The baseline comes from the git history. Times include compiling.
`mn.pick(table, i)` is a traceable `table[i]`, `rate` is the learning rate, and `batch` is the
batch size.
"""

import io
import json
import math
import os
import resource
import subprocess
import sys
import tarfile
import tempfile
import time
from functools import partial
from pathlib import Path
from random import Random

import minineuron as mn
from minineuron.compiler import steps  # noqa: F401  (Preloaded to exclude its import time.)
from minineuron.docs.course import gpt

BASELINE_COMMIT = "ee3c880"  # version 0.3.0
ROOT = Path(__file__).parents[2]


def prepare_wide_net(hidden_size, row_count, density=1.0, **options):
    """Return the function to time. `density` is the probability that an input is nonzero."""
    rng, net = Random(0), mn.Net([784, hidden_size, 10], "sigmoid", "softmax")
    rows = [
        [rng.random() if rng.random() < density else 0.0 for _ in range(784)]
        for _ in range(row_count)
    ]
    targets = [rng.randrange(10) for _ in rows]
    options = {"epochs": 1, "rate": 0.01, "loss": "cross-entropy", "shuffle": False} | options
    return partial(net.fit, rows, targets, **options)


def prepare_embedding(height, row_count):
    rng = Random(0)
    table = [[mn.Value(rng.gauss(0, 0.1)) for _ in range(16)] for _ in range(height)]
    weights, rows = [mn.Value(0.1) for _ in range(16)], [[i * 7 % height] for i in range(row_count)]

    def compute_loss(row, _):
        return (mn.dot(mn.pick(table, row[0]), weights) - row[0] / height) ** 2

    return partial(
        mn.minimize, compute_loss, [table, weights], rows, epochs=1, rate=0.05, compiled=True
    )


def prepare_gpt(row_count):
    rng, model = Random(0), gpt.GPT(27)
    words = [[0, *(rng.randint(1, 26) for _ in range(8))] for _ in range(row_count)]
    rows, targets = [word[:-1] for word in words], [word[1:] for word in words]
    loss = getattr(model, "compute_loss", None) or model.loss  # 0.3.0 calls it `loss`.
    options = {"epochs": 1, "rate": 0.005, "optimizer": "adam", "compiled": True}
    return partial(mn.minimize, loss, model.parameters(), rows, targets, **options)


# Each workload is (row count -> function to time, row count, row count for the baseline). The
# baseline has fewer rows only if it runs eagerly, at a constant time per row. 0 skips it.
WORKLOADS = {
    "784-30-10, batch 10": (partial(prepare_wide_net, 30, batch=10), 1000, 1000),
    "784-30-10, 19% nonzero": (partial(prepare_wide_net, 30, density=0.19), 1000, 1000),
    "784-30-10, 19% nonzero, long": (partial(prepare_wide_net, 30, density=0.19), 20_000, 20_000),
    "784-256-10": (partial(prepare_wide_net, 256), 2000, 50),
    "784-300-10, Adam": (partial(prepare_wide_net, 300, optimizer="adam"), 150, 0),
    "1000 x 16 embedding": (partial(prepare_embedding, 1000), 20_000, 20_000),
    "1000 x 16 embedding, long": (partial(prepare_embedding, 1000), 500_000, 0),
    "10000 x 16 embedding, long": (partial(prepare_embedding, 10_000), 500_000, 0),
    "the course's GPT": (prepare_gpt, 1000, 1000),
}


def measure_workload(name, row_count, package_directory):
    """Return (seconds per row, peak memory in MB, loss, is_compiled) for the faster of two runs."""
    command = [sys.executable, "-P", __file__, name, str(row_count)]
    environment = os.environ | {"PYTHONPATH": str(package_directory)}
    return min(json.loads(subprocess.check_output(command, env=environment)) for _ in range(2))


def main():
    from .timing import print_table  # A worker runs as a script, which has no relative imports.

    # The last two columns are the baseline's time divided by the current time, and its peak memory.
    lines = [["workload", "rows", "seconds", "us/row", "MB", "0.3.0 over ours", "its MB"]]
    archive = subprocess.check_output(["git", "archive", BASELINE_COMMIT, "minineuron"], cwd=ROOT)
    with tempfile.TemporaryDirectory() as baseline_directory:
        with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
            tar.extractall(baseline_directory)
        for name, (_, row_count, baseline_row_count) in WORKLOADS.items():
            seconds, peak_mb, loss, is_compiled = measure_workload(name, row_count, ROOT)
            if not is_compiled:
                sys.exit(f"{name} was not compiled")
            line = [name, f"{row_count:,}", f"{seconds * row_count:.2f}", f"{seconds * 1e6:,.1f}"]
            comparison = ["-", "-"]
            if baseline_row_count:
                result = measure_workload(name, baseline_row_count, baseline_directory)
                baseline_seconds, baseline_mb, baseline_loss, _ = result
                if baseline_row_count == row_count and not math.isclose(loss, baseline_loss):
                    sys.exit(f"the losses of {name} differ: {loss} and {baseline_loss}")
                comparison = [f"{baseline_seconds / seconds:.1f}x", str(baseline_mb)]
            lines.append([*line, str(peak_mb), *comparison])
    print_table(lines)


if __name__ == "__main__":
    row_count = int(sys.argv[2])
    train = WORKLOADS[sys.argv[1]][0](row_count)
    start = time.perf_counter()
    history = train()
    seconds = (time.perf_counter() - start) / row_count
    max_rss = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss  # bytes on macOS, else KiB
    peak_mb = max_rss >> (20 if sys.platform == "darwin" else 10)
    print(json.dumps([seconds, peak_mb, history.losses[-1], bool(history.source)]))
