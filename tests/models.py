"""Five models that do not use `Net`, and run on the scalar type of any autograd library.

Each factory takes a dot product function and a function that creates a parameter, and returns the
loss function, the input rows and the targets. They use only + - * and relu, so that they also run
on micrograd, a minimal autograd library.
"""

import math
from random import Random


def _create_data(input_count, output_count, row_count=64):
    rng = Random(input_count)
    rows = [[rng.uniform(-1, 1) for _ in range(input_count)] for _ in range(row_count)]
    return rows, [[math.sin(sum(row[k:])) for k in range(output_count)] for row in rows]


def create_matrix(create_parameter, height, width):
    return [[create_parameter() for _ in range(width)] for _ in range(height)]


def create_regression(dot, create_parameter, input_count=12):
    ws, bias = create_matrix(create_parameter, 1, input_count)[0], create_parameter()

    def compute_loss(row, targets):
        return (dot(ws, row) + bias - targets[0]) ** 2

    return compute_loss, *_create_data(input_count, 1)


def create_convolution(dot, create_parameter, image_size=6, filter_count=2):
    kernels, offsets = create_matrix(create_parameter, filter_count, 9), range(image_size - 2)
    (ws,) = create_matrix(create_parameter, 1, filter_count * len(offsets) ** 2)

    def compute_loss(row, targets):
        patches = [
            [row[(y + i) * image_size + x + j] for i in range(3) for j in range(3)]
            for y in offsets
            for x in offsets
        ]
        features = [dot(kernel, patch).relu() for kernel in kernels for patch in patches]
        return (dot(ws, features) - targets[0]) ** 2

    return compute_loss, *_create_data(image_size * image_size, 1)


def create_recurrent_net(dot, create_parameter, sequence_length=7, hidden_size=5):
    recurrent_weights = create_matrix(create_parameter, hidden_size, hidden_size + 2)
    (output_weights,) = create_matrix(create_parameter, 1, hidden_size)

    def compute_loss(row, targets):
        state = [0.0] * hidden_size
        for x in row:
            state = [dot(ws, [*state, x, 1.0]).relu() for ws in recurrent_weights]
        return (dot(output_weights, state) - targets[0]) ** 2

    return compute_loss, *_create_data(sequence_length, 1)


def create_autoencoder(dot, create_parameter, input_count=10, latent_size=4):
    """The decoder is tied: its matrix is the transpose of the encoder's."""
    encoder = create_matrix(create_parameter, latent_size, input_count)

    def compute_loss(row, targets):
        latent = [dot(ws, row).relu() for ws in encoder]
        errors = [dot(ws, latent) - x for ws, x in zip(zip(*encoder), row)]
        return dot(errors, errors)

    return compute_loss, *_create_data(input_count, 1)


def create_factorization_machine(dot, create_parameter, input_count=9, rank=3):
    """The prediction is a linear term plus a quadratic form whose matrix has low rank."""
    (ws,) = create_matrix(create_parameter, 1, input_count)
    factors = create_matrix(create_parameter, rank, input_count)

    def compute_loss(row, targets):
        projections = [dot(factor, row) for factor in factors]
        return (dot(ws, row) + 0.5 * dot(projections, projections) - targets[0]) ** 2

    return compute_loss, *_create_data(input_count, 1)


MODELS = {
    "regression": create_regression,
    "convolution": create_convolution,
    "recurrent": create_recurrent_net,
    "autoencoder": create_autoencoder,
    "factorization": create_factorization_machine,
}


def create_minimize_arguments(create_model, ops, create_scalar):
    """Return (loss function, parameters, rows, targets) for the training function `minimize`.

    `ops` is the first argument of `create_model`: a dot product function for MODELS, or an
    `Operations` tuple for deep_models.py. `create_scalar` converts a float to a parameter.
    """
    rng, parameters = Random(1), []

    def create_parameter():
        parameters.append(create_scalar(rng.uniform(-0.4, 0.4)))
        return parameters[-1]

    compute_loss, rows, targets = create_model(ops, create_parameter)
    return compute_loss, parameters, rows, targets


def compute_generic_dot(ws, xs):
    """Return the dot product by + and * alone, for a library that has no `dot`."""
    first, *rest = [w * x for w, x in zip(ws, xs)]
    return sum(rest, first)
