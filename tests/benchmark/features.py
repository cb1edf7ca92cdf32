"""The run time of each feature at a typical input size and at 10x, and ratios to baselines.

A `Value` is a scalar with autograd, as in the micrograd library. `formula` and `explain` format its
graph as an expression and as forward and backward passes. `decision_map` plots a classifier's
decision regions, and `neuron_maps` the output of each hidden neuron over the input plane.

A name that starts with $ is a command. `lesson` demonstrates backpropagation (`--surface` plots the
loss over two weights), `derive` differentiates a formula, and `descend` minimizes one. `worksheet`
writes a printable exercise, which `grade` scores, optionally against a roster (a CSV list of
students). `check` tests solutions to a programming exercise.
"""

import os
import shutil
import tempfile
import venv
import zipfile
from functools import partial
from importlib.util import find_spec
from operator import mul
from pathlib import Path
from random import Random

import minineuron as mn
from minineuron import training
from minineuron.serialization.csv_output import format_csv

from ..exercises.solutions import create_solution
from ..helpers import ROOT, run_command
from ..student import solve_sheet
from .timing import print_table, time_function, time_process


def create_mixed_graph(node_count, scalar_type=mn.Value):
    """Return the output and one input of a deep graph of + - * and /."""
    x, y = scalar_type(0.5), scalar_type(0.3)
    x.name, y.name, z = "x", "y", x
    for _ in range(node_count // 6):
        z = (z * y + 1.5 - x) / (y * z + 2.0)
    return z, x


def create_polynomial_graph(node_count, scalar_type):
    """Return the output and the input of a deep graph of + and *."""
    x = z = scalar_type(0.5)
    for _ in range(node_count // 2):
        z = z * x + x
    return z, x


def differentiate(output, x):
    return mn.grad(output, [x])[0]


def create_rows(row_count, width=2):
    rng = Random(row_count)
    return [[round(rng.uniform(-1, 1), 3) for _ in range(width)] for _ in range(row_count)]


def create_data(row_count, width=2):
    """Return random rows, and as targets whether their first two inputs have the same sign."""
    rows = create_rows(row_count, width)
    return rows, [int(row[0] * row[1] > 0) for row in rows]


def create_losses(epoch_count):
    return [1 / (i + 1) for i in range(epoch_count)]


def create_wide_net(weight_count):
    return mn.Net([weight_count // 20, 20, 1])


def write_table(directory, row_count):
    path, (rows, targets) = directory / f"{row_count}.csv", create_data(row_count, width=10)
    lines = [[*"abcdefghij", "class"], *([*row, t] for row, t in zip(rows, targets))]
    path.write_text(format_csv(lines), "utf-8")
    return path


def write_net(directory, weight_count):
    mn.save(create_wide_net(weight_count), path := directory / f"{weight_count}.json")
    return path


def run_successfully(*arguments):
    result = run_command(*arguments)
    assert result.status == 0, result


# Each `prepare_...` function does the untimed setup, and returns the function to time.


def prepare_command(*arguments):
    return partial(run_successfully, *arguments)


def prepare_svg(create_figure, *arguments):
    return lambda: create_figure(*arguments).svg


def prepare_jit(row_count):
    predict, rows = mn.jit(mn.Net([2, 8, 1])), create_rows(row_count)
    return lambda: list(map(predict, rows))


def prepare_validated_fit(row_count):
    data, validation = create_data(row_count), create_data(row_count // 4)
    return lambda: mn.Net([2, 8, 1]).fit(*data, validation=validation, max_grad_norm=1.0)


def prepare_state_dict(weight_count):
    net = create_wide_net(weight_count)
    return lambda: net.load_state_dict(net.state_dict())


def prepare_steps(row_count, is_compiled=True):
    """Return a function that trains a 4-16-2 net, with one call of the step for each row."""
    net = mn.Net([4, 16, 2])
    loss, optimizer = partial(net.compute_loss, "squared"), mn.Optimizer(net.parameters())
    examples = [(row, [t, 1.0 - t]) for row, t in zip(*create_data(row_count, width=4))]
    if not is_compiled:
        return lambda: [training.step(loss, [example], optimizer) for example in examples]
    step = mn.compile_step(loss, optimizer)
    return lambda: [step([row], [targets]) for row, targets in examples]


def prepare_derive(term_count, options=()):
    formula = "+".join(f"sin({i % 10}*x + {i})^2" for i in range(term_count))
    return prepare_command("derive", formula, "x=1", *options)


def prepare_predict_command(directory, row_count):
    run = mn.train(mn.read_csv(write_table(directory, 100)), epochs=1)
    mn.save(run.model, path := directory / "model.json")
    return prepare_command("predict", path, write_table(directory, row_count))


def prepare_grading(directory, worksheet_count):
    answer_keys = directory / f"answer_keys-{worksheet_count}"
    seeds = f"1-{worksheet_count}"
    run_successfully("worksheet", "--answers", "--seeds", seeds, "--out", answer_keys)
    return prepare_command("grade", answer_keys, "--json")


def prepare_roster_grading(directory, student_count):
    directory = Path(tempfile.mkdtemp(dir=directory))
    roster, worksheets, archive = (directory / name for name in ("roster.csv", "out", "all.zip"))
    students = [[f"s{i:04}", f"Student {i}"] for i in range(student_count)]
    roster.write_text(format_csv([["ID", "name"], *students]), "utf-8")
    run_successfully("worksheet", "--roster", roster, "--out", worksheets)
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as submissions:
        for path in worksheets.iterdir():
            submissions.writestr(path.name, solve_sheet(path.read_text("utf-8")))
    return prepare_command("grade", archive, "--roster", roster)


def prepare_check_command(directory, solution_count):
    paths = [directory / f"solution{i}.py" for i in range(solution_count)]
    for path in paths:
        path.write_text(create_solution("backprop"), "utf-8")
    return prepare_command("check", "backprop", *paths)


def list_library_features(directory):
    """Return (name, typical size, unit, size -> function to time) for each library feature."""
    net = mn.Net([2, 8, 1])
    return [
        ("Value, backward", 1000, "nodes", lambda n: lambda: create_mixed_graph(n)[0].backward()),
        ("grad", 1000, "nodes", lambda n: partial(differentiate, *create_mixed_graph(n))),
        (
            "formula of grad",
            1000,
            "nodes",
            lambda n: partial(mn.formula, differentiate(*create_mixed_graph(n))),
        ),
        ("explain", 1000, "nodes", lambda n: partial(mn.explain, create_mixed_graph(n)[0])),
        ("draw a Value", 1000, "nodes", lambda n: partial(mn.draw, create_mixed_graph(n)[0])),
        ("draw a deep net", 10, "layers", lambda n: partial(mn.draw, mn.Net([3] * (n + 1)))),
        ("draw a wide net", 2000, "weights", lambda n: partial(mn.draw, create_wide_net(n))),
        ("export as SVG", 2000, "weights", lambda n: partial(mn.export, create_wide_net(n), "svg")),
        ("loss_curve", 1000, "epochs", lambda n: partial(mn.loss_curve, create_losses(n))),
        ("decision_map", 400, "rows", lambda n: partial(mn.decision_map, net, *create_data(n))),
        (
            "loss_curve as SVG",
            1000,
            "epochs",
            lambda n: prepare_svg(mn.loss_curve, create_losses(n)),
        ),
        (
            "decision_map as SVG",
            400,
            "rows",
            lambda n: prepare_svg(mn.decision_map, net, *create_data(n)),
        ),
        ("neuron_maps", 400, "rows", lambda n: partial(mn.neuron_maps, net, create_rows(n))),
        ("jit, row by row", 1000, "rows", prepare_jit),
        ("compile_step, row by row", 1000, "rows", prepare_steps),
        ("fit with validation and clipping", 400, "rows", prepare_validated_fit),
        ("predict", 1000, "rows", lambda n: partial(net.predict, create_rows(n))),
        ("evaluate", 1000, "rows", lambda n: partial(net.evaluate, *create_data(n))),
        ("state_dict, load_state_dict", 2000, "weights", prepare_state_dict),
        (
            "Perceptron, 20 epochs",
            400,
            "rows",
            lambda n: partial(fit_perceptron, *create_data(n), epochs=20),
        ),
        (
            "read_csv, 11 columns",
            10_000,
            "rows",
            lambda n: partial(mn.read_csv, write_table(directory, n)),
        ),
        (
            "save",
            2000,
            "weights",
            lambda n: partial(mn.save, create_wide_net(n), directory / "net"),
        ),
        ("load", 2000, "weights", lambda n: partial(mn.load, write_net(directory, n))),
    ]


def list_command_features(directory):
    """Return (name, typical size, unit, size -> function to time) for each in-process command."""
    svg_options = "--svg", directory / "figures", "--force"
    descend = "descend", "x^2+y^2", "x=1", "y=2"
    optimizers = "--optimizer=sgd,momentum,adam"

    def bind_command(*arguments, create_last=str):
        """Return size -> function to time, where the last argument is `create_last(size)`."""
        return lambda size: prepare_command(*arguments, create_last(size))

    table_path, net_path = partial(write_table, directory), partial(write_net, directory)
    return [
        ("$ lesson", 10, "epochs", bind_command("--every=1", "--explain", "--epochs")),
        (
            "$ lesson --surface",
            5000,
            "epochs",
            bind_command("--data=xor", "--surface=w5,w6", "--epochs"),
        ),
        (
            "$ perceptron moons",
            200,
            "rows",
            bind_command("perceptron", "moons", "--epochs=100", "--rows"),
        ),
        ("$ derive", 10, "terms", prepare_derive),
        ("$ derive --svg", 10, "terms", partial(prepare_derive, options=svg_options)),
        ("$ descend", 100, "steps", bind_command(*descend, "--steps")),
        ("$ descend, 3 optimizers", 100, "steps", bind_command(*descend, optimizers, "--steps")),
        (
            "$ train, 10 epochs",
            1000,
            "rows",
            bind_command("train", "--epochs=10", create_last=table_path),
        ),
        (
            "$ train, 3 folds",
            1000,
            "rows",
            bind_command("train", "--folds=3", create_last=table_path),
        ),
        ("$ train digits", 600, "rows", bind_command("train", "digits", "--rows")),
        (
            "$ train moons --svg",
            200,
            "rows",
            bind_command("train", "moons", *svg_options, "--rows"),
        ),
        ("$ predict", 1000, "rows", partial(prepare_predict_command, directory)),
        ("$ show", 2000, "weights", bind_command("show", create_last=net_path)),
        (
            "$ worksheet",
            9,
            "weights",
            lambda n: prepare_command("worksheet", "--answers", f"--layers=2,{n // 4},1"),
        ),
        ("$ grade", 60, "sheets", partial(prepare_grading, directory)),
        ("$ grade a zip, with a roster", 60, "sheets", partial(prepare_roster_grading, directory)),
        ("$ check", 6, "solutions", partial(prepare_check_command, directory)),
    ]


def print_scaling_table(features):
    # "growth" is the time at 10x the size, divided by the time at the usual size.
    rows = [["feature", "usual size", "ms", "ms at 10x", "growth"]]
    for name, size, unit, prepare in features:
        small, large = time_function(prepare(size)), time_function(prepare(10 * size), repeat=3)
        times = f"{small * 1e3:.1f}", f"{large * 1e3:.1f}", f"{large / small:.1f}x"
        rows.append([name, f"{size:,} {unit}", *times])
    print_table(rows, label_count=2)


def print_startup_ratios(directory):
    """Time a copy of the package in a new environment, which has no site packages to import."""
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "minineuron", directory / "minineuron", ignore=ignore)
    venv.create(directory / "venv", symlinks=os.name != "nt")
    python = directory / "venv" / ("Scripts" if os.name == "nt" else "bin") / "python"
    baseline = time_process(python, "-c", "pass", cwd=directory)
    # -B writes no bytecode, so the case without -B must be last. -E ignores PYTHON* variables.
    for label, arguments in {
        "With no bytecode cache, `from minineuron import Value`": [
            "-Bc",
            "from minineuron import Value",
        ],
        "With no bytecode cache, `--help`": ["-Bm", "minineuron", "--help"],
        "With a bytecode cache, `python -m minineuron`": ["-m", "minineuron"],
    }.items():
        ratio = time_process(python, "-E", *arguments, cwd=directory) / baseline
        print(f"{label} takes {ratio:.1f}x the time of `python -c pass`.")


def print_compile_step_ratio():
    eager, compiled = (time_function(prepare_steps(500, is_compiled=x)) for x in (False, True))
    print(f"On one row of a 4-16-2 net, compile_step is {eager / compiled:.1f}x as fast as eager.")


def fit_perceptron(rows, targets, epochs):
    return mn.Perceptron(len(rows[0])).fit(rows, targets, rate=1, epochs=epochs)


def fit_float_perceptron(rows, targets, epochs):
    """Run the perceptron rule on floats, as the baseline for the package's exact decimals."""
    weights, bias = [0.0] * len(rows[0]), 0.0
    for _ in range(epochs):
        for row, t in zip(rows, targets):
            y = sum(map(mul, weights, row), bias) >= 0
            if y != t:
                weights = [w + (t - y) * x for w, x in zip(weights, row)]
                bias += t - y


def print_perceptron_ratios():
    for width in 2, 20:
        data = create_data(400, width)
        epochs = fit_perceptron(*data, epochs=50).epochs
        seconds = time_function(partial(fit_perceptron, *data, epochs))
        ratio = seconds / time_function(partial(fit_float_perceptron, *data, epochs))
        print(f"The perceptron with {width} inputs takes {ratio:.1f}x the time of a float loop.")


def print_micrograd_ratios():
    from micrograd import engine

    def run_forward_and_backward(create_graph, scalar_type):
        for _ in range(100):
            create_graph(300, scalar_type)[0].backward()

    graphs = {"+ - * /": create_mixed_graph, "+ and * only": create_polynomial_graph}
    for name, create_graph in graphs.items():
        baseline = time_function(partial(run_forward_and_backward, create_graph, engine.Value))
        ratio = baseline / time_function(partial(run_forward_and_backward, create_graph, mn.Value))
        print(f"Value with {name} is {ratio:.1f}x as fast as micrograd.")


def main():
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        print_scaling_table(list_library_features(directory) + list_command_features(directory))
        print()
        print_startup_ratios(directory)
    print_compile_step_ratio()
    print_perceptron_ratios()
    if find_spec("micrograd"):
        print_micrograd_ratios()
