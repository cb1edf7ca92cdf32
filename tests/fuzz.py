"""Fuzz the formula parser, the table, net and worksheet readers, and the command-line options.

    python -m tests.fuzz [CASE_COUNT] [FIRST_SEED]

Each case must end in a correct result or in one error message, within the time and memory limits.
The `derive` command differentiates a formula, and `descend` minimizes one by gradient descent. A
worksheet is a printable exercise, which `grade` scores. `check` tests the code of an exercise.
"""

import contextlib
import json
import math
import os
import re
import signal
import sys
import tempfile
from copy import deepcopy
from pathlib import Path
from random import Random
lazy import resource

from minineuron import load, read_csv, save, worksheet
from minineuron.cli.main import COMMANDS

from .helpers import FLOWERS_PATH, VERSION_1_PATH, VERSION_1_TEXT, evaluate_formula, run_command
from .sample_tables import read_numbers

TIMEOUT_SECONDS = 30  # for one case
MAX_MEMORY_BYTES = 2**30  # for the process
# A message in Python's own wording means that the input passed validation and failed later.
BUILTIN_ERROR_PATTERN = (
    r"object|operand|argument of|math domain|math range|range error|division by|unpack|"
    r"unhashable|empty sequence|iterable|not in list|invalid literal|convert|zip\(|NoneType|"
    r"not supported|codec"
)
# fmt: off
EDGE_CASES = [
    "", " ", "-", "0", "-1", "1e308", "1e-320", "nan", "1e100", "-1e100", "x", "é", "1,", "0.5",
    "3", "\x1b",
]
FORMULA_TOKENS = [
    *"xxxyy+-*/^()(), 20.", "sin(", "ln(", "exp(", "sqrt(", "abs(", "**", "1e3", "pi", "²", "0",
]
# Grammar productions: each one can replace an x in a formula.
FORMULA_PRODUCTIONS = [
    "x+y", "x*x", "y/x", "x^2", "2^x", "x^y", "-x", "(x-1)", "ln(x)", "x^0.5", "0*x", "exp(x)",
    "1e200*x",
]
JSON_VALUES = [
    None, True, [], {}, [[]], [1], {"name": 1}, 1e308, 10**400, 0, -1, 1e-320, "softmax", "\ud800",
    *EDGE_CASES,
]
OPTION_VALUES = [
    *EDGE_CASES, "2", "1", "2,1", "2,3,2", "1,0", "relu", "softmax", "linear", "sgd", "sgd,adam",
    "x1", "1/x1", "xor", "yes", "perceptron", "classes", "regression", "squared", "cross-entropy",
]
# fmt: on


def run_checked(*arguments):
    """Return the output of a command, or None if it failed with one validation error."""
    status, output, error = run_command(*arguments)
    assert "\x1b" not in output + error
    if status == 0:
        return output
    assert status == 2 and error.count("minineuron: ") == 1, error
    assert not re.search(BUILTIN_ERROR_PATTERN, error.split("\n")[0]), error
    return None


def mutate_text(rng, text, replacements, max_count, deletion_lengths):
    """Return `text` with up to `max_count` short spans replaced."""
    for _ in range(rng.randint(1, max_count)):
        i = rng.randrange(len(text))
        text = text[:i] + rng.choice(replacements) + text[i + rng.choice(deletion_lengths) :]
    return text


def generate_formula(rng):
    """Return random tokens, or more often, because few of those parse, a valid formula."""
    text = "".join(rng.choices(FORMULA_TOKENS, k=rng.randint(1, 9)))
    if rng.random() < 0.7:
        text = "x"
        for _ in range(rng.randint(1, 6)):
            production = rng.choice(FORMULA_PRODUCTIONS)
            i = rng.choice([match.start() for match in re.finditer(r"\bx\b", text)])
            text = text[:i] + production + text[i + 1 :]
    return text


def fuzz_formula(rng, directory):
    text = generate_formula(rng)
    point = {x: rng.choice([0.0, 1.5, -2.0, 0.3]) for x in "xy" if re.search(rf"\b{x}\b", text)}
    arguments = [text, *(f"{name}={x}" for name, x in point.items())]
    run_checked("derive", *arguments, "--explain", "--graph", "--svg", directory, "--force")
    run_checked("descend", *arguments, "--steps", 3, "--json")
    if output := run_checked("derive", *arguments, "--json"):
        actual = json.loads(output)["f"]["value"]
        is_valid_python = not re.search(r"(?<![\d.])0\d|^ ", text)
        if actual is not None and is_valid_python:
            expected = evaluate_formula(text.replace("^", "**").replace("ln(", "log("), **point)
            assert math.isclose(actual, expected, rel_tol=1e-9, abs_tol=1e-300), (actual, expected)


def fuzz_table(rng, directory):
    delimiter, width, row_count = rng.choice(",;\t"), rng.randint(1, 4), rng.randint(3, 25)
    rows = [[round(rng.uniform(-9, 9), 2) for _ in range(width)] for _ in range(row_count)]
    cells = [[*map(str, row), rng.choice(["yes", "no"])] for row in rows]
    if delimiter == ";" and rng.random() < 0.5:
        cells = [[cell.replace(".", ",") for cell in row] for row in cells]
    header = [[*(f"c{i}" for i in range(width)), "kind"]] if rng.random() < 0.7 else []
    prefix, newline = rng.choice(["", "\ufeff", "Title\n"]), rng.choice(["\n", "\r\n", "\n\n"])
    text = prefix + newline.join(map(delimiter.join, header + cells))
    path, net_path = directory / "table.csv", directory / "net.json"
    path.write_bytes(text.encode())
    if len({row[-1] for row in cells[1:]}) > 1:
        table = read_csv(path)
        assert [list(row) for row in zip(*(read_numbers(table, i) for i in range(width)))] == rows

    replacements = [*EDGE_CASES, *',;"\n\t\0', "n/a"]
    text = mutate_text(rng, text, replacements, max_count=4, deletion_lengths=[0, 0, 1, 5])
    path.write_bytes(text.encode())
    if run_checked("train", path, "--epochs", 2, "--save", net_path, "--force"):
        run_checked("predict", net_path, path)
    run_checked("perceptron", path, "--epochs", 2)


def mutate_json(rng, record):
    """Replace or delete one item of `record`, at a random depth."""
    node = record
    while isinstance(node, dict | list) and node and (node is record or rng.random() < 0.85):
        parent, key = node, rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
        node = parent[key]
    parent[key] = deepcopy(rng.choice(JSON_VALUES))
    if rng.random() < 0.2:
        del parent[key]


def fuzz_saved_net(rng, directory):
    """Mutate a model saved in version 1 of the JSON format. Its inputs are a year and a city."""
    record = json.loads(VERSION_1_TEXT)
    if rng.random() < 0.3:
        record = {key: record[key] for key in ("format", "version", "layers")}
    for _ in range(rng.randint(1, 2)):
        mutate_json(rng, record)
    path, copy_path = directory / "net.json", directory / "copy.json"
    path.write_text(json.dumps(record))
    if run_checked("show", path):
        save(load(path), copy_path)
        assert load(copy_path) == load(path)
        compile(run_checked("export", path), "export", "exec")
        run_checked("export", path, "--to", "svg")
        output = run_checked("predict", path, "2020,York" if "inputs" in record else "1,2,3,4")
        assert not re.search(r",-?(nan|inf)$", output or "", re.M)


def fuzz_worksheet(rng, directory):
    options = rng.choice([{}, {"kind": "perceptron"}, {"layers": [3, 2, 2], "rate": 0.3}])
    text = str(worksheet(rng.randrange(99), answers=True, **options))
    text = mutate_text(rng, text, [*EDGE_CASES, *"=\n_"], max_count=30, deletion_lengths=[0, 1, 6])
    (directory / "worksheet.txt").write_text(text, "utf-8")
    run_checked("grade", directory / "worksheet.txt")


def fuzz_options(rng, directory):
    name = rng.choice(list(COMMANDS))
    data = rng.choice(["xor", "moons", "sine", "parity", "random", FLOWERS_PATH])
    arguments = {
        "train": [data, "--epochs", 2],
        "perceptron": [data, "--epochs", 2],
        "derive": ["x"],
        "descend": [rng.choice(["x^2", "ln(x)", "exp(x)", "1/x", "x", "0*x"]), "x=1"],
        "predict": [VERSION_1_PATH, "1,York"],
        "show": [VERSION_1_PATH],
        "grade": [VERSION_1_PATH],
        "export": [VERSION_1_PATH],
        "check": ["perceptron"],  # Without a name it would run all its tests in every case.
    }.get(name, [])
    pattern = r"^  (--(?!save|out\b|svg)[\w-]+)(?:, --[\w-]+)*( [^ ])?"
    options = re.findall(pattern, run_command(name, "--help").out, re.M)
    for option, metavar in rng.choices(options, k=rng.randint(1, 3)):
        arguments += [option, rng.choice(OPTION_VALUES)] if metavar else [option]
    run_checked(name, *arguments)


FUZZERS = fuzz_formula, fuzz_table, fuzz_saved_net, fuzz_worksheet, fuzz_options


def raise_timeout(signal_number, frame):
    raise AssertionError(f"a case took over {TIMEOUT_SECONDS} seconds")


def run_fuzzers(case_count=300, first_seed=0):
    """Print each failure and a summary, and return the number of failures."""
    if has_limits := os.name != "nt":
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
        signal.signal(signal.SIGALRM, raise_timeout)
    failure_count = 0
    # A random option can name a file to write, so the working directory is temporary too.
    with tempfile.TemporaryDirectory() as directory, contextlib.chdir(directory):
        for fuzzer in FUZZERS:
            for seed in range(first_seed, first_seed + case_count):
                if has_limits:
                    signal.alarm(TIMEOUT_SECONDS)
                try:
                    fuzzer(Random(seed), Path(directory))
                except Exception as error:
                    failure_count += 1
                    print(f"{fuzzer.__name__}, seed {seed}: {error!r}"[:300])
    print(f"{len(FUZZERS) * case_count} cases, {failure_count} failures")
    return failure_count


if __name__ == "__main__":
    sys.exit(run_fuzzers(*map(int, sys.argv[1:])) > 0)
