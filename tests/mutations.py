"""Mutation testing on a temporary copy of the source: python -m tests.mutations

The unit tests must fail for each of INCORRECT_FORMULAS. Each of TRAINING_EDITS must change the
result of `fit` with generated code (the default) exactly as it changes the eager result. Each of
DISABLING_EDITS must stop the `train` command from learning.
"""

import json
import math
import shutil
import sys
import tempfile
from pathlib import Path

from .helpers import ROOT, run_python

# An edit is (file name, original text, replacement).
INCORRECT_FORMULAS = [
    ("ops.py", "[1 - y * y]", "[1 + y * y]"),
    ("ops.py", "[1 / b, -y / b]", "[1 / b, y / b]"),
    ("ops.py", "[-sin(x)]", "[sin(x)]"),
    ("ops.py", "y * log(x + ", "log(x + "),
    ("ops.py", "exp(x - args[-1])", "exp(x)"),
    ("value.py", "arg.grad += node.grad", "arg.grad = node.grad"),
    ("optimizers.py", "beta * velocity + grad", "beta * (velocity + grad)"),
    ("optimizers.py", "(1 - 0.999**step_count)", "(1 - 0.99**step_count)"),
    ("training.py", "1 / len(batch)", "1"),
    ("perceptron.py", "rate * (t - y) * xi", "rate * (y - t) * xi"),
]
TESTED_MODULES = "perceptron", "ops", "value", "net", "training", "optimizers", "losses"
TEST_MODULES = [f"tests.test_{name}" for name in TESTED_MODULES]

DISABLING_EDITS = [
    ("value.py", "arg.grad += node.grad * derivative", "arg.grad = 0.0"),
    ("training.py", "    optimizer.step()", "    pass"),
]
TRAINING_EDITS = [
    *DISABLING_EDITS,
    ("optimizers.py", "(w - rate * grad,)", "(w - rate * grad / 2,)"),
    ("training.py", "    optimizer.zero_grad()", "    pass"),
    ("training.py", "1 / len(batch)", "0.1"),
    ("training.py", "    return total_loss", "    optimizer.rate *= 0.99\n    return total_loss"),
    (
        "training.py",
        "total_loss = 0.0",
        "total_loss = 0.0; optimizer.rate = 0.1 / (1 + optimizer.epoch_state.epoch_count)",
    ),
    ("net.py", "return self.activate(z)", "self.n = vars(self).get('n', 0) + 1; return z / self.n"),
    ("net.py", "return self.activate(z)", "return z if z.data > 0 else 0.1 * z"),
    ("net.py", "[*inputs, 1.0]", "[*inputs, 0.5]"),
    ("ops.py", "args[i] * args[length + i]", "args[i] * args[length + i] / 2"),
    ("ops.py", "lambda x, y: [step(x)])", "lambda x, y: [1.0])"),
    ("losses.py", "(o - t) ** 2.0", "(o - t) ** 4.0"),
]
FIT_SCRIPT = """
from minineuron import Net

def compute_final_loss(batch, compiled):
    net, rows = Net([2, 5, 1], activation="relu"), [[0, 0], [0, 1], [1, 0], [1, 1]]
    history = net.fit(rows, [0, 1, 1, 0], epochs=60, rate=0.02, batch=batch, compiled=compiled)
    return history.losses[-1]

print([[compute_final_loss(batch, compiled) for batch in (1, 2)] for compiled in (None, False)])
"""
NO_EDIT = "ops.py", "", ""


def run_with_edit(edit, *arguments):
    """Run Python in a copy of the project to which `edit` has been applied."""
    file_name, original, replacement = edit
    with tempfile.TemporaryDirectory() as directory:
        for name in "minineuron", "tests":
            ignore = shutil.ignore_patterns("*.pyc")
            shutil.copytree(ROOT / name, Path(directory, name), ignore=ignore)
        path = Path(directory, "minineuron", file_name)
        source = path.read_text("utf-8")
        assert original in source, f"{file_name} does not contain {original!r}"
        path.write_text(source.replace(original, replacement), "utf-8")
        return run_python(*arguments, cwd=directory)


def is_detected_by_tests(edit):
    return run_with_edit(edit, "-m", "unittest", "--failfast", *TEST_MODULES).status != 0


def compute_fit_losses(edit):
    """Return the final losses of FIT_SCRIPT in the default mode and in eager mode."""
    result = run_with_edit(edit, "-c", FIT_SCRIPT)
    assert result.status == 0, f"fit failed after {edit}:\n{result.err}"
    return json.loads(result.out)


def is_applied_by_fit(edit, unedited_losses):
    """Return whether the default losses match eager mode and differ from `unedited_losses`."""
    default_losses, eager_losses = compute_fit_losses(edit)
    matches_eager = all(map(math.isclose, default_losses, eager_losses))
    return matches_eager and not any(map(math.isclose, default_losses, unedited_losses))


def is_learning_disabled(edit):
    result = run_with_edit(edit, "-m", "minineuron", "train", "moons", "--l2=0", "--json")
    return json.loads(result.out)["loss"] > 0.3  # With no edit, it is below 0.01.


def main():
    assert not is_detected_by_tests(NO_EDIT), "the tests must pass on the unedited source"
    assert not is_learning_disabled(NO_EDIT), "`train` must learn on the unedited source"
    unedited_losses, _ = compute_fit_losses(NO_EDIT)
    undetected = [edit for edit in INCORRECT_FORMULAS if not is_detected_by_tests(edit)]
    undetected += [edit for edit in TRAINING_EDITS if not is_applied_by_fit(edit, unedited_losses)]
    undetected += [edit for edit in DISABLING_EDITS if not is_learning_disabled(edit)]
    count = len(INCORRECT_FORMULAS + TRAINING_EDITS + DISABLING_EDITS)
    print(f"{count - len(undetected)} of {count} mutations detected", *undetected, sep="\n")
    sys.exit(bool(undetected))


if __name__ == "__main__":
    main()
