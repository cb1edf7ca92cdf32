"""Implementations that train the same net on the same rows, by SGD on the squared loss.

Each `prepare_...` function takes a Workload, and returns `train(epochs)`, which is timed, and
`get_weights()`. Run as a program, this file times one implementation and prints JSON.
"""

import json
import math
import sys
import time
import warnings
from functools import partial
from random import Random
from typing import NamedTuple

from minineuron import (
    Net,
    trainer,  # noqa: F401  (Preloaded to exclude its import time.)
)
from minineuron.compiler import steps  # noqa: F401  (Preloaded to exclude its import time.)

LEARNING_RATE = 0.002


class Workload(NamedTuple):
    """A net and its training data."""

    sizes: list  # the input count, then the size of each layer
    batch: int = 1  # the batch size
    activation: str = "relu"  # Micrograd has only relu hidden layers with a linear output.
    row_count: int = 192
    is_sparse: bool = False  # The inputs are from 0 to 1 and half of them are 0, like pixels.

    def create_data(self):
        rng = Random(1)
        rows = [[rng.uniform(-1, 1) for _ in range(self.sizes[0])] for _ in range(self.row_count)]
        if self.is_sparse:
            rows = [[max(0.0, x) for x in row] for row in rows]
        return rows, [
            [math.sin(row[0] * (k + 1)) ** 2 for k in range(self.sizes[-1])] for row in rows
        ]

    def create_net(self):
        return Net(self.sizes, activation=self.activation, seed=2)


def prepare_minineuron(workload, compiled=None):
    net, (rows, targets) = workload.create_net(), workload.create_data()
    options = {"rate": LEARNING_RATE, "batch": workload.batch, "shuffle": False}

    def train(epochs):
        net.fit(rows, targets, epochs=epochs, compiled=compiled, **options)

    return train, lambda: (net.weights, net.biases)


def prepare_unrolled(workload):
    """Generate straight-line Python: a local for each weight, and explicit gradient formulas.

    For neuron j of layer k, a is its activation, w its weights, b its bias, t its target, and d the
    learning rate times the gradient of its pre-activation.
    """
    sizes, last = workload.sizes, len(workload.sizes) - 1
    neurons = [(k, j) for k in range(1, last + 1) for j in range(sizes[k])]
    step = []
    for k, j in neurons:
        z = " + ".join([*(f"w{k}_{j}_{i}*a{k - 1}_{i}" for i in range(sizes[k - 1])), f"b{k}_{j}"])
        if workload.activation == "sigmoid":
            step.append(f"a{k}_{j} = 1.0/(1.0 + exp(-({z})))")
        else:
            step += [f"a{k}_{j} = {z}", *[f"if a{k}_{j} < 0.0: a{k}_{j} = 0.0"] * (k < last)]
    for k, j in reversed(neurons):
        if k == last:
            step += [f"e = a{k}_{j} - t{j}", "total += e*e"]
            d = f"{LEARNING_RATE}*e"
        else:
            d = " + ".join(f"d{k + 1}_{m}*w{k + 1}_{m}_{j}" for m in range(sizes[k + 1]))
        if workload.activation == "sigmoid":
            d = f"({d})*a{k}_{j}*(1.0 - a{k}_{j})"
        elif k < last:
            d = f"{d} if a{k}_{j} > 0.0 else 0.0"
        step.append(f"d{k}_{j} = {d}")
    for k, j in neurons:
        step += [f"w{k}_{j}_{i} -= d{k}_{j}*a{k - 1}_{i}" for i in range(sizes[k - 1])]
        step.append(f"b{k}_{j} -= d{k}_{j}")
    ws = [
        [[f"w{k}_{j}_{i}" for i in range(sizes[k - 1])] for j in range(sizes[k])]
        for k in range(1, last + 1)
    ]
    bs = [[f"b{k}_{j}" for j in range(sizes[k])] for k in range(1, last + 1)]
    state = str([ws, bs]).replace("'", "")
    row = ", ".join([*(f"a0_{i}" for i in range(sizes[0])), *(f"t{j}" for j in range(sizes[-1]))])
    lines = [f"def train(state, data, epochs):\n {state} = state\n losses = []"]
    lines += [
        " for _ in range(epochs):\n  total = 0.0",
        f"  for {row} in data:",
        *(f"   {s}" for s in step),
    ]
    lines += ["  losses.append(total / 2 / len(data))", f" state[:] = {state}"]
    scope = {"exp": math.exp}
    exec("\n".join(lines), scope)
    net = workload.create_net()
    values, data = [net.weights, net.biases], [(*x, *t) for x, t in zip(*workload.create_data())]
    return lambda epochs: scope["train"](values, data, epochs), lambda: values


def prepare_micrograd(workload):
    """Use micrograd, a minimal scalar autograd library."""
    from micrograd.nn import MLP

    sys.setrecursionlimit(100_000)
    model = MLP(workload.sizes[0], workload.sizes[1:])
    net, data = workload.create_net(), list(zip(*workload.create_data()))
    parameters = model.parameters()
    for p, initial in zip(parameters, net.parameters()):
        p.data = initial.data

    def train(epochs):
        for row, targets in data * epochs:
            outputs = model(row)
            outputs = outputs if isinstance(outputs, list) else [outputs]
            loss = 0.5 * sum((o - t) ** 2 for o, t in zip(outputs, targets))
            loss.backward()
            for p in parameters:
                p.data -= LEARNING_RATE * p.grad
                p.grad = 0

    def get_weights():
        layers = [layer.neurons for layer in model.layers]
        weights = [[[w.data for w in neuron.w] for neuron in layer] for layer in layers]
        return weights, [[neuron.b.data for neuron in layer] for layer in layers]

    return train, get_weights


def prepare_pytorch(workload):
    import torch

    from ..optional_libraries import create_torch_copy, get_torch_weights

    torch.set_num_threads(1)
    model = create_torch_copy(workload.create_net())
    optimizer = torch.optim.SGD(model.parameters(), lr=LEARNING_RATE)
    tensors = [torch.tensor(data, dtype=torch.float64) for data in workload.create_data()]
    batches = list(zip(*(tensor.split(workload.batch) for tensor in tensors)))

    def train(epochs):
        for rows, targets in batches * epochs:
            optimizer.zero_grad()
            squared_error = torch.nn.functional.mse_loss(model(rows), targets, reduction="sum")
            (squared_error * (0.5 / workload.batch)).backward()
            optimizer.step()

    return train, lambda: get_torch_weights(model)


def prepare_scikit_learn(workload):
    import numpy as np
    from sklearn.neural_network import MLPRegressor

    warnings.simplefilter("ignore")
    rows, targets = map(np.array, workload.create_data())
    options = {
        "momentum": 0,
        "alpha": 0,
        "shuffle": False,
        "warm_start": True,
        "n_iter_no_change": 10**9,
    }
    model = MLPRegressor(
        hidden_layer_sizes=workload.sizes[1:-1],
        solver="sgd",
        batch_size=workload.batch,
        learning_rate_init=LEARNING_RATE,
        max_iter=1,
        **options,
    )
    model.fit(rows, targets)  # This allocates the arrays that are overwritten below.
    net = workload.create_net()
    model.coefs_ = [np.array(w).T.copy() for w in net.weights]
    model.intercepts_ = [np.array(b) for b in net.biases]

    def train(epochs):
        model.max_iter = epochs
        model.fit(rows, targets)

    return train, lambda: (
        [w.T.tolist() for w in model.coefs_],
        [b.tolist() for b in model.intercepts_],
    )


IMPLEMENTATIONS = {
    "minineuron": prepare_minineuron,
    "eager": partial(prepare_minineuron, compiled=False),
    "unrolled": prepare_unrolled,
    "micrograd": prepare_micrograd,
    "pytorch": prepare_pytorch,
    "scikit_learn": prepare_scikit_learn,
}


def compute_trained_loss(name, workload):
    """Return the mean loss after two epochs on the first rows of `workload`."""
    max_rows = 64 if workload.batch > 1 or workload.sizes[0] < 64 else 4
    workload = workload._replace(row_count=min(workload.row_count, max_rows))
    train, get_weights = IMPLEMENTATIONS[name](workload)
    train(epochs=2)
    net = Net.from_weights(*get_weights(), activation=workload.activation)
    return net.evaluate(*workload.create_data(), compiled=False)


def measure_training(name, workload_fields, epochs):
    """Return the microseconds per row, which include any compiling, and a loss to compare."""
    workload = Workload(*workload_fields)
    train, _ = IMPLEMENTATIONS[name](workload)
    start = time.perf_counter()
    train(epochs)
    microseconds = (time.perf_counter() - start) * 1e6 / epochs / workload.row_count
    return microseconds, compute_trained_loss(name, workload)


if __name__ == "__main__":
    print(json.dumps(measure_training(*map(json.loads, sys.argv[1:]))))
