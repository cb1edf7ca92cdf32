"""The reference solution and the test cases of the exercise `backprop`.

`is_injected(name)` is false, except while tasks.py tests whether that known mistake reproduces a
student's results. "name:variant" is one form of the mistake "name".
"""

from math import exp
from random import Random

from .tasks import Task, is_injected

type Vector = list[float]


def _apply_activation(z: float, neuron: str) -> tuple[float, float]:
    """Return the sigmoid of `z`, and its derivative."""
    layer = "output" if neuron == "o" else "hidden"
    if is_injected(f"missing-activation:{layer}"):
        return z, 1
    y = 1 / (1 + exp(z if is_injected("flipped-sigmoid") else -z))
    if is_injected("missing-activation-derivative") or is_injected(f"missing-{layer}-derivative"):
        return y, 1
    uses_sum = is_injected("derivative-argument") or is_injected(f"derivative-argument:{neuron}")
    s = z if uses_sum else y  # The derivative is s * (1 - s), and the correct s is y.
    s = 1 / (1 + exp(-s)) if is_injected("derivative-argument:twice") else s
    return y, s * (1 - s)


def _run_forward(weights: Vector, biases: Vector, row: Vector) -> list[tuple[float, float]]:
    w1, w2, w3, w4, w5, w6 = weights
    if is_injected("weight-numbering"):
        w2, w3 = w3, w2
    b1, b2, b3 = [0, 0, 0] if is_injected("missing-bias") else biases
    b3 = 0 if is_injected("missing-bias:output") else b3
    h1 = _apply_activation(w1 * row[0] + w3 * row[1] + b1, "h1")
    h2 = _apply_activation(w2 * row[0] + w4 * row[1] + b2, "h2")
    return [h1, h2, _apply_activation(w5 * h1[0] + w6 * h2[0] + b3, "o")]


def compute_output(weights: Vector, biases: Vector, row: Vector) -> float:
    """Return the output of the 2-2-1 net."""
    return _run_forward(weights, biases, row)[-1][0]


def compute_gradients(weights: Vector, biases: Vector, row: Vector, target: float) -> Vector:
    """Return the derivative of the loss with respect to each weight."""
    *hidden, (output, output_derivative) = _run_forward(weights, biases, row)
    delta = (output - target) * output_derivative * (-1 if is_injected("flipped-sign") else 1)
    delta *= 2 if is_injected("doubled-gradient") else 1
    output_weights = [1.0, 1.0] if is_injected("missing-backward-weight") else weights[4:]
    for i, j in (5, 4), (4, 4), (5, 5), (0, 1), (0, 2), (0, 3), (2, 3):
        if is_injected(f"wrong-backward-weight:{i},{j}"):
            output_weights = [weights[i], weights[j]]
    deltas = [delta * w * derivative for w, (_, derivative) in zip(output_weights, hidden)]
    xs = [1.0, 1.0] if is_injected("missing-input") else row
    gradients = [d * x for x in xs for d in deltas]
    if is_injected("weight-numbering") or is_injected("weight-numbering:gradients"):
        gradients = [d * x for d in deltas for x in xs]
    return gradients + [delta * h for h, _ in hidden]


def create_tasks(rng: Random) -> list[Task]:
    """Return the tasks."""
    output_cases, gradient_cases = [], []
    numbers = [n / 10 for n in range(-9, 10) if n]
    for index in range(20):
        weights, biases = rng.sample(numbers, 6), rng.sample(numbers, 3) if index else [0, 0, 0]
        row = rng.sample([-2, -1, 0.5, 2, 3], 2) if index else [1, 2]
        arguments = f"weights={weights}, biases={biases}, row={row}"
        output_cases.append(f"compute_output({arguments})")
        gradient_cases.append(f"compute_gradients({arguments}, target={rng.choice([0, 1, 0.3])})")
    return [Task("compute_output", output_cases), Task("compute_gradients", gradient_cases)]
