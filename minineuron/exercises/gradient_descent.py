"""The reference solution and the test cases of the exercise `gradient-descent`.

`is_injected(name)` is false, except while tasks.py tests whether that known mistake reproduces a
student's results. "name:variant" is one form of the mistake "name".
"""

from random import Random

from .tasks import Task, is_injected


def compute_gradient(
    w: float, b: float, xs: list[float], targets: list[float]
) -> tuple[float, float]:
    """Return the gradient of the mean loss."""
    scale = 1 if is_injected("sum-for-mean") else 1 / len(xs)
    scale *= -1 if is_injected("flipped-sign") else 1
    scale *= 2 if is_injected("doubled-gradient") else 0.5 if is_injected("halved-gradient") else 1
    dw = db = 0.0
    for x, t in zip(xs, targets):
        if is_injected("overwritten-sum"):
            dw = db = 0.0
        error = w * x + (0 if is_injected("missing-bias") else b) - t
        dw += scale * error * (1 if is_injected("missing-input") else x)
        db += scale * error
        if is_injected("early-return"):
            break
    return (db, dw) if is_injected("swapped-results") else (dw, db)


def fit_line(
    xs: list[float], targets: list[float], learning_rate: float, epochs: int
) -> tuple[float, float]:
    """Return (w, b) after full-batch gradient descent."""
    rate = 1 if is_injected("missing-learning-rate") else learning_rate
    batches = [(xs, targets)]
    if is_injected("update-per-row"):
        batches = [([x], [t]) for x, t in zip(xs, targets)]
    epochs += 1 if is_injected("epoch-count:more") else -is_injected("epoch-count:fewer")
    w = b = dw = db = 0.0
    for batch in batches * (1 if is_injected("early-return:epochs") else epochs):
        w0, b0 = (0.0, 0.0) if is_injected("stale-gradient") else (w, b)
        new_dw, new_db = compute_gradient(w0, b0, *batch)
        dw, db = (dw + new_dw, db + new_db) if is_injected("never-zeroed") else (new_dw, new_db)
        w -= rate * dw
        if is_injected("sequential-update"):
            _, db = compute_gradient(w, b, *batch)
        b -= 0 if is_injected("frozen-bias") else rate * db
    return w, b


def create_tasks(rng: Random) -> list[Task]:
    """Return the tasks."""
    gradient_cases, fit_cases = [], []
    for size in [1, 2, 3, 6] * 5:
        numbers = [-3, -2, -1, 1, 2, 3] if size < 3 else [n / 10 for n in range(-30, 31)]
        xs = rng.sample(numbers, size)
        if size == 3:  # Two rows can have the same input, and different targets.
            xs[-1] = xs[0]
        data = f"xs={xs}, targets={rng.sample(numbers, size)}"
        w, b = rng.sample(numbers, 2)
        gradient_cases.append(f"compute_gradient(w={w}, b={b}, {data})")
        rate, epochs = rng.choice([0.1, 0.05]), rng.randint(1, size * 2)
        fit_cases.append(f"fit_line({data}, learning_rate={rate}, epochs={epochs})")
    return [Task("compute_gradient", gradient_cases), Task("fit_line", fit_cases)]
