"""Six typical deep learning models, which run on the scalar type of any autograd library.

Each factory takes that library's `Operations` and a function that creates a parameter, and returns
the loss function, the input rows and the targets.
"""

import math
from random import Random
from typing import NamedTuple

import minineuron as mn

from .models import compute_generic_dot, create_matrix

VOCABULARY_SIZE = 27  # 26 letters and an end token


class Operations(NamedTuple):
    """The operations that the models need beyond arithmetic."""

    dot: object
    pick: object  # indexing: (items, index) -> items[index]
    maximum: object
    log_softmax: object
    create_rng: object  # seed -> a random number generator with random() and gauss()


class _GenericRandom(Random):
    def gauss(self):
        return super().gauss(0.0, 1.0)


def _compute_generic_log_softmax(zs):
    exponentials = [z.exp() for z in zs]
    log_total = sum(exponentials[1:], exponentials[0]).log()
    return [z - log_total for z in zs]


# mn.Noise is a random number generator that minineuron's compiler can trace.
MININEURON_OPERATIONS = Operations(mn.dot, mn.pick, mn.maximum, mn.log_softmax, mn.Noise)
# This works with any scalar type that has arithmetic, comparisons, exp, log, tanh and relu.
GENERIC_OPERATIONS = Operations(
    compute_generic_dot, lambda xs, i: xs[i], max, _compute_generic_log_softmax, _GenericRandom
)


def _create_rows(width, row_count=64):
    rng = Random(width)
    return [[rng.uniform(-1, 1) for _ in range(width)] for _ in range(row_count)]


def _create_token_data(width, row_count=64):
    rng = Random(width)
    rows = [[rng.randrange(VOCABULARY_SIZE) for _ in range(width)] for _ in range(row_count)]
    return rows, [[(7 * row[-1] + rng.randrange(3)) % VOCABULARY_SIZE] for row in rows]


def create_bigram(ops, create_parameter):
    logits = create_matrix(create_parameter, VOCABULARY_SIZE, VOCABULARY_SIZE)

    def compute_loss(row, targets):
        return -ops.pick(ops.log_softmax(ops.pick(logits, row[0])), targets[0])

    return compute_loss, *_create_token_data(1)


def create_embedding_mlp(ops, create_parameter, context_length=3, width=4, hidden_size=16):
    embeddings = create_matrix(create_parameter, VOCABULARY_SIZE, width)
    hidden_weights = create_matrix(create_parameter, hidden_size, context_length * width)
    output_weights = create_matrix(create_parameter, VOCABULARY_SIZE, hidden_size)

    def compute_loss(row, targets):
        xs = [x for token in row for x in ops.pick(embeddings, token)]
        hidden = [ops.dot(ws, xs).tanh() for ws in hidden_weights]
        logits = [ops.dot(ws, hidden) for ws in output_weights]
        return -ops.pick(ops.log_softmax(logits), targets[0])

    return compute_loss, *_create_token_data(context_length)


def create_cnn_with_pooling(ops, create_parameter, image_size=8, filter_count=3, class_count=4):
    kernels = create_matrix(create_parameter, filter_count, 9)
    output_weights = create_matrix(create_parameter, class_count, filter_count * 9)

    def compute_loss(row, targets):
        def apply_kernel(kernel, y, x):
            patch = [row[(y + i) * image_size + x + j] for i in range(3) for j in range(3)]
            return ops.dot(kernel, patch)

        pooled = [
            ops.maximum(
                *[apply_kernel(kernel, y + i, x + j) for i in (0, 1) for j in (0, 1)]
            ).relu()
            for kernel in kernels
            for y in (0, 2, 4)
            for x in (0, 2, 4)
        ]
        logits = [ops.dot(ws, pooled) for ws in output_weights]
        return -ops.pick(ops.log_softmax(logits), targets[0])

    rows = _create_rows(image_size * image_size)
    return compute_loss, rows, [[2 * (row[9] > 0) + (row[50] > 0)] for row in rows]


def create_hinge_svm(ops, create_parameter, input_count=12):
    (ws,), bias = create_matrix(create_parameter, 1, input_count), create_parameter()

    def compute_loss(row, targets):
        margin = targets[0] * (ops.dot(ws, row) + bias)
        return ops.maximum(0.0, 1 - margin) + 0.01 * ops.dot(ws, ws)

    rows = _create_rows(input_count)
    return compute_loss, rows, [[math.copysign(1, sum(row))] for row in rows]


def create_dropout_net(ops, create_parameter, input_count=8, hidden_size=16):
    hidden_weights = create_matrix(create_parameter, hidden_size, input_count)
    (output_weights,), rng = create_matrix(create_parameter, 1, hidden_size), ops.create_rng(1)

    def compute_loss(row, targets):
        hidden = [ops.dot(ws, row).relu() * ((rng.random() > 0.2) / 0.8) for ws in hidden_weights]
        return (ops.dot(output_weights, hidden) - targets[0]) ** 2

    rows = _create_rows(input_count)
    return compute_loss, rows, [[math.sin(sum(row))] for row in rows]


def create_vae(ops, create_parameter, input_count=10, latent_size=3):
    mean_weights = create_matrix(create_parameter, latent_size, input_count)
    log_std_weights = create_matrix(create_parameter, latent_size, input_count)
    decoder, rng = create_matrix(create_parameter, input_count, latent_size), ops.create_rng(2)

    def compute_loss(row, targets):
        means = [ops.dot(ws, row) for ws in mean_weights]
        log_stds = [ops.dot(ws, row) for ws in log_std_weights]  # log(standard deviation)
        latent = [mean + log_std.exp() * rng.gauss() for mean, log_std in zip(means, log_stds)]
        errors = [ops.dot(ws, latent) - x for ws, x in zip(decoder, row)]
        kl_divergence = sum(0.5 * (m * m + (2 * s).exp()) - s for m, s in zip(means, log_stds))
        return ops.dot(errors, errors) + kl_divergence

    rows = _create_rows(input_count)
    return compute_loss, rows, [[] for _ in rows]


DEEP_MODELS = {
    "bigram": create_bigram,
    "embedding_mlp": create_embedding_mlp,
    "cnn_with_pooling": create_cnn_with_pooling,
    "hinge_svm": create_hinge_svm,
    "dropout_net": create_dropout_net,
    "vae": create_vae,
}
