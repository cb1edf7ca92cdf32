"""The reference solution and the test cases of the exercise `perceptron`.

`is_injected(name)` is false, except while tasks.py tests whether that known mistake reproduces a
student's results. "name:variant" is one form of the mistake "name".
"""

from math import sumprod
from random import Random

from .tasks import Task, is_injected


def predict(weights: list[float], bias: float, row: list[float]) -> float:
    """Return the perceptron's output."""
    products = [w * x for w, x in zip(weights, row)]
    total = products[-1] if is_injected("overwritten-sum") else sum(products)
    total = products[0] if is_injected("early-return") else total
    total += 0 if is_injected("missing-bias") else bias
    total += bias * (len(row) - 1) if is_injected("repeated-bias") else 0
    if is_injected("sum-for-output"):
        return total
    total *= -1 if is_injected("flipped-threshold") else 1
    is_positive = total > 0 if is_injected("wrong-tie") else total >= 0
    return 1 if is_positive else -1 if is_injected("negative-label") else 0


def update_parameters(
    weights: list[float], bias: float, row: list[float], target: int, learning_rate: float
) -> tuple[list[float], float]:
    """Return the parameters after one application of the learning rule."""
    new_weights = list(weights)

    def compute_step(group: str) -> float:
        current = new_weights if is_injected(f"sequential-update:{group}") else weights
        error = (target - predict(current, bias, row)) * (-1 if is_injected("flipped-sign") else 1)
        if is_injected("missing-learning-rate") or is_injected(f"missing-learning-rate:{group}"):
            return error
        return learning_rate * error

    for index, x in enumerate(row):
        new_weights[index] += compute_step("weights") * (1 if is_injected("missing-input") else x)
    return new_weights, bias if is_injected("frozen-bias") else bias + compute_step("bias")


def create_tasks(rng: Random) -> list[Task]:
    """Return the tasks. Their weighted sums are exact in floats, so rounding cannot break a tie."""
    prediction_cases, update_cases = [], []
    for size in [1, 2, 3, 5] * 10:
        numbers = [-3, -2, -1, 1, 2, 3] if size < 3 else [n / 4 for n in range(-12, 13)]
        weights, row = rng.choices(numbers, k=size), rng.choices(numbers, k=size)
        bias = -sumprod(weights, row) if rng.random() < 0.25 else rng.choice(numbers)
        arguments = f"weights={weights}, bias={bias}, row={row}"
        prediction_cases.append(f"predict({arguments})")
        target, rate = rng.randint(0, 1), rng.choice([0.1, 0.5])
        update_cases.append(
            f"update_parameters({arguments}, target={target}, learning_rate={rate})"
        )
    return [Task("predict", prediction_cases), Task("update_parameters", update_cases)]
