"""The built-in datasets. All but `flowers` are generated from a seed."""

import math
from cmath import rect
from collections.abc import Callable
from itertools import cycle, islice, product
from random import Random
lazy from pkgutil import get_data

from ..validation import validate_choice, validate_integer, validate_positive
from .images import DIGIT_HEIGHT, DIGIT_WIDTH, generate_digits
from .table import Table
lazy from .readers import ReadOptions, parse_table

GATES: dict[str, Callable[[tuple[int, ...]], bool]] = {
    "and": all,
    "or": any,
    "nand": lambda bits: not all(bits),
    "nor": lambda bits: not any(bits),
    "xor": lambda bits: sum(bits) % 2 == 1,
}
GATES["parity"] = GATES["xor"]  # The same function, with more inputs by default.

# Each is (f, default row count, default standard deviation of the noise). f(k, u) is the point of
# class k at the curve parameter u in [0, 1), as a complex number.
SHAPES: dict[str, tuple[Callable[[int, float], complex], int, float]] = {
    "blobs": (lambda k, u: complex(k - 0.5, k - 0.5), 200, 0.2),
    "circle": (lambda k, u: rect(1 - 0.6 * k, math.tau * u), 200, 0.08),
    "moons": (lambda k, u: (1 - 2 * k) * (rect(1, math.pi * u) - (0.5 + 0.25j)), 200, 0.1),
    "spiral": (lambda k, u: rect(0.1 + 0.9 * u, math.tau * (1.75 * u + k / 2)), 400, 0.02),
}
DATASET_NAMES = [*GATES, *SHAPES, "sine", "random", "digits", "flowers"]
MAX_CELLS = 5_000_000


def dataset(
    name: str,
    rows: int | None = None,
    noise: float | None = None,
    inputs: int | None = None,
    seed: int = 0,
) -> Table:
    """Return a built-in table. A generated one has the inputs x1, x2, ... and the target y.

    `rows` and `inputs` are counts, and `noise` is the standard deviation of Gaussian noise.
    """
    validate_choice("dataset", name, DATASET_NAMES)
    rng = Random(f"{name} {seed}")
    input_count = {"parity": 4, "sine": 1, "digits": DIGIT_WIDTH * DIGIT_HEIGHT}.get(name, 2)
    if name == "flowers" and (noise, inputs) != (None, None):
        raise ValueError("flowers is a fixed table: its noise and inputs cannot be set")
    if inputs not in (None, input_count):
        if name not in (*GATES, "random"):
            raise ValueError(f"{name} always has {input_count} input(s)")
        input_count = validate_integer("inputs", inputs, maximum=12 if name in GATES else 1000)
    if rows is not None:
        validate_integer("rows", rows, 2, MAX_CELLS // (input_count + 1))
    if noise is not None:
        validate_positive("noise", noise, allow_zero=True)

    def add_noise(x: float, default: float = 0) -> float:
        return round(x + rng.gauss(0, default if noise is None else noise), 4)

    cells: list[list[float]]
    if name == "flowers":
        return _load_flowers(rows, rng)
    if name in GATES:
        bit_rows = islice(cycle(product((0, 1), repeat=input_count)), rows or 2**input_count)
        cells = [[*(map(add_noise, xs) if noise else xs), int(GATES[name](xs))] for xs in bit_rows]
    elif name in SHAPES:
        compute_point, count, default_noise = SHAPES[name]
        count = rows or count
        points = [(compute_point(i % 2, i / count), i % 2) for i in range(count)]
        cells = [[*(add_noise(x, default_noise) for x in (z.real, z.imag)), k] for z, k in points]
    elif name == "digits":
        cells = list(generate_digits(rows or 600, 0.15 if noise is None else noise, rng))
    elif name == "sine":
        angles = [round(rng.uniform(-math.pi, math.pi), 4) for _ in range(rows or 200)]
        cells = [[x, add_noise(math.sin(x), 0.1)] for x in angles]
    else:
        examples = _generate_separable_examples(input_count, rows or 8, seed)
        cells = [[*map(add_noise, xs), k] for xs, k in examples]
    table = Table([*(f"x{i + 1}" for i in range(input_count)), "y"], cells, name)
    table.image_size = (DIGIT_WIDTH, DIGIT_HEIGHT) if name == "digits" else None
    return table


def _load_flowers(row_count: int | None, rng: Random) -> Table:
    content = get_data(__name__.rsplit(".", 2)[0], "docs/flowers.csv") or b""  # also from a zip
    table = parse_table(content.decode(), "flowers", ReadOptions())
    indices = rng.sample(range(len(table)), min(row_count or len(table), len(table)))
    return table.select_rows(sorted(indices))


def create_ground_truth_weights(input_count: int, seed: int) -> list[float]:
    """Return the weights w that label the dataset `random`: 1 if w.x > 0."""
    rng = Random(f"teacher {seed}")  # The prefix is arbitrary, but determines the dataset.
    return [rng.choice((-1, 1)) * rng.randint(2, 10) / 10 for _ in range(input_count)]


def _generate_separable_examples(
    input_count: int, row_count: int, seed: int
) -> list[tuple[list[float], int]]:
    rng, weights = Random(f"rows {seed}"), create_ground_truth_weights(input_count, seed)
    examples: list[tuple[list[float], int]] = []
    while len(examples) < row_count:
        row = [rng.randint(-10, 10) / 10 for _ in weights]
        total = math.fsum(w * x for w, x in zip(weights, row))
        # The classes are separated by a margin, and the first two rows have one of each.
        if abs(total) > 0.095 and (len(examples) != 1 or examples[0][1] != (total > 0)):
            examples.append((row, int(total > 0)))
    return examples
