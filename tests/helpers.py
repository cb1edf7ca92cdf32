"""Data, random generators, command runners and the base class that the tests share."""

import contextlib
import io
import json
import math
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from minineuron import Net, Op, Value
from minineuron.cli.main import run

ROOT = Path(__file__).parent.parent
FLOWERS_PATH = ROOT / "minineuron" / "docs" / "flowers.csv"  # a sample classification dataset
BINARY_ROWS = [[0, 0], [0, 1], [1, 0], [1, 1]]  # the input rows of a two-input truth table
XOR = [0, 1, 1, 0]  # the target for each row of BINARY_ROWS
# Op(name, function, derivatives), where `derivatives` receives the input x and the output y.
LEAKY_RELU = Op("leaky", lambda x: max(x, 0.1 * x), lambda x, y: [1 if x > 0 else 0.1])
# Data for linear regression on one input.
LINE_ROWS, LINE_TARGETS = [[1], [2], [3], [4]], [2, 5, 7, 9]
# Saved models in versions 1 and 2 of the JSON format.
VERSION_1_PATH, VERSION_2_PATH = (ROOT / "tests" / f"version{n}.json" for n in (1, 2))
VERSION_1_TEXT = VERSION_1_PATH.read_text("utf-8")

# The `lesson` command demonstrates backpropagation on one row of XOR. This is the net's output and
# loss in each of its epochs, computed independently in the R language.
LESSON_REFERENCE = [
    (0.573498503710098, 0.0909517631687627),
    (0.576379711212853, 0.0897270745360528),
    (0.579242611989336, 0.0885183897827782),
    (0.582087260829031, 0.0873255287806913),
    (0.584913705115242, 0.0861483161005782),
    (0.587721985240695, 0.084986580726937),
    (0.590512135029322, 0.0838401557791221),
    (0.593284182162425, 0.0827088782396437),
    (0.596038148607473, 0.081592588690239),
    (0.598774051047897, 0.0804911310562579),
]


def create_lesson_net():
    """Return the 2-2-1 net of the `lesson` command, with its initial weights."""
    return Net.from_weights([[[0.1, -0.7], [0.5, 0.3]], [[0.2, 0.4]]], biases=[[0, 0], [0]])


def compute_value_and_derivative(f, point):
    """Return the value of `f` at `point`, and the derivative that `backward` computes there."""
    x = Value(point)
    y = f(x)
    y.backward()
    return y.data, x.grad


def create_line_loss(w):
    """Return a loss function: half the squared error of the line y = w * x."""
    return lambda row, targets: (w * row[0] - targets[0]) ** 2 / 2


def sigmoid(x):
    return 0.5 + 0.5 * math.tanh(x / 2)


# The functions that a printed formula can call, implemented independently of the package.
FORMULA_FUNCTIONS = {
    **vars(math),
    "sigmoid": sigmoid,
    "relu": lambda x: max(x, 0),
    "step": lambda x: float(x > 0),
    "sign": lambda x: (x > 0) - (x < 0),
    "softplus": lambda x: math.log(1 + math.exp(x)),
    "logsumexp": lambda *xs: math.log(sum(map(math.exp, xs))),
}


def evaluate_formula(text, **variables):
    """Execute the lines of `text`, and return the value of the last one."""
    *lines, last = text.split("\n")
    scope = {**FORMULA_FUNCTIONS, **variables}
    exec("\n".join(lines), scope)
    return eval(last, scope)


def create_random_expression(rng, depth=4):
    """Return a Python expression in x, y and z that is finite for arguments near [-1, 1]."""
    if depth == 0 or rng.random() < 0.1:
        return rng.choice(["x", "y", "z", "x", "y", f"(z * {rng.choice([0.1, 2, -3, 1, 0.5])})"])
    a, b = create_random_expression(rng, depth - 1), create_random_expression(rng, depth - 1)
    templates = (
        "({a} + {b});({a} - {b});({a} * {b});({a} / (2 + {b} ** 2));(-{a});({a} ** 2);(1 - {a});"
        "({a} / 3);{a}.tanh();{a}.sigmoid();{a}.sin();{a}.cos();{a}.tanh().exp();"
        "(1 + {a} ** 2).log();(1 + {a} ** 2).sqrt();({a} + 0.137).relu();abs({a} - 0.271);"
        "(2 ** {a}.sin());((1.5 + {a}.cos()) ** {b}.tanh());((2 + {a}.sin()) ** -1.5);({a} * {a})"
    )
    return rng.choice(templates.split(";")).format(a=a, b=b)


def create_random_net_and_options(rng):
    """Return a random net and random keyword arguments for its `fit` method."""
    output = rng.choice(["sigmoid", "tanh", "linear", "softmax"])
    sizes = [rng.randint(1, 4) for _ in range(rng.randint(2, 4))]
    sizes[-1] += output == "softmax"
    net = Net(sizes, rng.choice(["sigmoid", "tanh", "relu", "linear"]), output, rng.randrange(99))
    for layer in net.layers:
        for neuron in layer.neurons:
            neuron.bias.data = rng.uniform(-0.5, 0.5)
    rows = [[rng.uniform(-1, 1) for _ in range(sizes[0])] for _ in range(7)]
    targets = [[float(k == i % max(2, sizes[-1])) for k in range(sizes[-1])] for i in range(7)]
    is_probability = output in ("sigmoid", "softmax")
    return (
        net,
        {
            "rows": rows,
            "targets": targets,
            "rate": 0.03,  # the learning rate
            "loss": rng.choice(["squared", "cross-entropy"][: 1 + is_probability]),
            "optimizer": rng.choice(["sgd", "sgd", "momentum", "adam"]),
            "batch": rng.choice([1, 1, 3, 7, 50]),  # the batch size
            "l2": rng.choice([0, 0.03]),
            "learn_bias": rng.random() < 0.7,
        },
    )


def flatten(nested):
    """Return the items of nested lists and tuples as one list."""
    if isinstance(nested, (list, tuple)):
        return [x for item in nested for x in flatten(item)]
    return [nested]


class CommandResult(NamedTuple):
    status: int
    out: str
    err: str


def run_command(*arguments, columns=80, stdin="", merge_stderr=False):
    """Run a command in this process. With `merge_stderr`, stderr is merged into stdout."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.ExitStack() as stack:
        stack.enter_context(contextlib.redirect_stdout(out))
        stack.enter_context(contextlib.redirect_stderr(out if merge_stderr else err))
        stack.enter_context(mock.patch.dict(os.environ, COLUMNS=str(columns)))
        stack.enter_context(mock.patch("sys.stdin", io.StringIO(stdin)))
        try:
            status = run(list(map(str, arguments)))
        except SystemExit as error:
            status = error.code
    return CommandResult(status, out.getvalue(), err.getvalue())


def run_python(*arguments, cwd=ROOT, **env):
    """Run Python in a subprocess, with `env` added to its environment."""
    env = {**os.environ, "COLUMNS": "80", **env}
    command = [sys.executable, *map(str, arguments)]
    process = subprocess.run(
        command, cwd=cwd, env=env, input="", capture_output=True, text=True, timeout=300
    )
    return CommandResult(process.returncode, process.stdout, process.stderr)


class TestCase(unittest.TestCase):
    """The base class of all tests. `self.directory` is a new temporary directory."""

    def setUp(self):
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        self.directory = Path(temporary.name)

    def write_file(self, text, name="table.csv", encoding="utf-8"):
        (self.directory / name).write_bytes(text.encode(encoding))
        return self.directory / name

    def assert_close(self, actual, expected, tolerance=1e-12):
        """Compare nested numbers. `tolerance` is absolute up to 1, and relative above that."""
        actual, expected = flatten(actual), flatten(expected)
        self.assertEqual(len(actual), len(expected))
        for a, b in zip(actual, expected):
            self.assertAlmostEqual(a, b, delta=tolerance * max(1, abs(b)))

    def assert_fits_width(self, text, width=80):
        """Assert that `text` is ASCII without escape codes, in at most `width` columns."""
        self.assertLessEqual(max(map(len, text.split("\n"))), width, f"\n{text}")
        self.assertTrue(text.isascii() and "\x1b" not in text, text)

    def run_successfully(self, *arguments, **options):
        result = run_command(*arguments, **options)
        self.assertEqual(result.status, 0, result.err)
        return result.out

    def run_json(self, *arguments):
        return json.loads(self.run_successfully(*arguments, "--json"))

    def assert_command_fails(self, pattern, *arguments):
        result = run_command(*arguments)
        self.assertEqual(result.status, 2, arguments)
        self.assertRegex(result.err, pattern)


def execute_module(source):
    """Run exported Python source, and return the names that it defines."""
    scope = {}
    exec(source, scope)
    return scope
