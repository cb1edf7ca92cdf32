"""`minineuron.train` against scikit-learn's MLP, both with default settings, on small datasets."""

import sys
import tempfile
import warnings
from pathlib import Path
from statistics import mean

import minineuron as mn
from minineuron.serialization.csv_output import format_csv

from .timing import print_table, time_process

SEEDS = range(5)
SKLEARN_SCRIPT = """
import sys, csv, warnings
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
warnings.simplefilter("ignore")
rows = list(csv.reader(open(sys.argv[1])))[1:]
X, y = [[float(c) for c in row[:-1]] for row in rows], [row[-1] for row in rows]
X, X_test, y, y_test = train_test_split(X, y, test_size=0.2, stratify=y, random_state=0)
model = make_pipeline(StandardScaler(), MLPClassifier(random_state=0))
print(model.fit(X, y).score(X_test, y_test))
"""


def compare_accuracy(table, seed):
    """Return the test accuracies of `train` and MLPClassifier on the same standardized split."""
    from sklearn.neural_network import MLPClassifier

    run = mn.train(table, seed=seed)
    train, test = run.data.train, run.data.test
    classifier = MLPClassifier(random_state=seed).fit(train.rows, train.targets)
    accuracy = run.test.value
    return accuracy, classifier.score(test.rows, test.targets)


def benchmark_dataset(name):
    """Return the row of results for scikit-learn's dataset `name`."""
    from sklearn import datasets

    xs, ys = getattr(datasets, f"load_{name}")(return_X_y=True)
    column_names = [*(f"c{i}" for i in range(len(xs[0]))), "class"]
    rows = [[*x, y] for x, y in zip(xs.tolist(), ys.tolist())]
    results = [compare_accuracy(mn.Table(column_names, rows), seed) for seed in SEEDS]
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "table.csv")
        path.write_text(format_csv([column_names, *rows]), "utf-8")
        commands = ["-m", "minineuron", "train", path], ["-c", SKLEARN_SCRIPT, path]
        times = [f"{time_process(sys.executable, *args, repeat=2):.2f} s" for args in commands]
    accuracies = [f"{mean(values):.1%}" for values in zip(*results)]
    return [name, f"{len(xs)} x {len(xs[0])}", *accuracies, *times]


def main():
    warnings.simplefilter("ignore")
    # After the name and the shape: two test accuracies, then two wall-clock times.
    header = ["table", "rows x inputs", "ours", "scikit-learn", "our command", "their script"]
    rows = [benchmark_dataset(name) for name in ("iris", "wine", "breast_cancer", "digits")]
    print(f"Test accuracy, the mean of {len(SEEDS)} seeds, and the wall-clock time.")
    print_table([header, *rows])
    for name in "circle", "moons", "spiral":  # minineuron's synthetic 2D datasets
        scores = [mn.train(mn.dataset(name, seed=seed), seed=seed).test.value for seed in range(20)]
        print(f"{name}, 20 seeds: mean {mean(scores):.1%}, worst {min(scores):.1%}")
