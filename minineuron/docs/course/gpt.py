"""A small GPT: one transformer block, in which each letter attends to itself and earlier ones.

pick(table, i) is table[i], in a form that can be compiled.
Run it with: python -m minineuron.docs.course.gpt [FILE]
"""

from collections.abc import Sequence
from math import sqrt
from random import Random
from statistics import fmean

from minineuron import Module, Value, dot, log_softmax, minimize, pick, softmax

from .words import END, MAX_WORD_LENGTH, Words, load_words  # The token END starts and ends a word.

EMBEDDING_SIZE = 16
HEAD_COUNT = 4
TEMPERATURE = 0.7  # Sampling divides the logits by this.

type Vector = list[Value]  # A Value is an autograd scalar.
type Matrix = list[Vector]


def apply_matrix(matrix: Matrix, x: Vector) -> Vector:
    """Return the matrix-vector product."""
    return [dot(weights, x) for weights in matrix]


def add_vectors(x: Vector, y: Vector) -> Vector:
    """Return the elementwise sum."""
    return [a + b for a, b in zip(x, y)]


def normalize_rms(x: Vector) -> Vector:
    """Return `x`, scaled so that the mean of its squares is 1."""
    scale = 1 / (dot(x, x) / len(x) + 1e-5).sqrt()
    return [a * scale for a in x]


def compute_attention(query: Vector, keys: list[Vector], values: list[Vector]) -> Vector:
    """Return each head's mean of `values`, weighted by the softmax of query . key."""
    head_size, result = EMBEDDING_SIZE // HEAD_COUNT, []
    for head in [slice(i, i + head_size) for i in range(0, EMBEDDING_SIZE, head_size)]:
        weights = softmax([dot(query[head], key[head]) / sqrt(head_size) for key in keys])
        result += [dot(weights, column) for column in zip(*[value[head] for value in values])]
    return result


class GPT(Module):
    """Token and position embeddings, causal self-attention, an MLP and an output layer."""

    def __init__(self, vocabulary_size: int, seed: int = 0):
        rng = Random(seed)

        def create_matrix(row_count: int, column_count: int = EMBEDDING_SIZE) -> Matrix:
            return [
                [Value(rng.gauss(0, 0.1)) for _ in range(column_count)] for _ in range(row_count)
            ]

        self.token_embeddings = create_matrix(vocabulary_size)
        self.position_embeddings = create_matrix(MAX_WORD_LENGTH)
        self.query = create_matrix(EMBEDDING_SIZE)
        self.key = create_matrix(EMBEDDING_SIZE)
        self.value = create_matrix(EMBEDDING_SIZE)
        self.projection = create_matrix(EMBEDDING_SIZE)
        self.mlp_input = create_matrix(4 * EMBEDDING_SIZE)
        self.mlp_output = create_matrix(EMBEDDING_SIZE, 4 * EMBEDDING_SIZE)
        self.output = create_matrix(vocabulary_size)

    def compute_logits(self, tokens: Sequence[float]) -> list[Vector]:
        """Return the logits of the next token, for each position in `tokens`."""
        keys, values, logits = [], [], []
        for token, position_embedding in zip(tokens, self.position_embeddings):
            x = add_vectors(pick(self.token_embeddings, token), position_embedding)
            normalized = normalize_rms(x)
            keys.append(apply_matrix(self.key, normalized))
            values.append(apply_matrix(self.value, normalized))
            attention = compute_attention(apply_matrix(self.query, normalized), keys, values)
            x = add_vectors(x, apply_matrix(self.projection, attention))  # a residual connection
            hidden = [z.relu() for z in apply_matrix(self.mlp_input, normalize_rms(x))]
            x = add_vectors(x, apply_matrix(self.mlp_output, hidden))
            logits.append(apply_matrix(self.output, x))
        return logits

    def compute_loss(self, row: list[int], targets: list[int]) -> Value:
        """Return the summed cross-entropy of one word. After the first token, END is padding."""
        mask = [True, *[token != END for token in row[1:]]]
        logits = self.compute_logits(row)
        return -dot(mask, [pick(log_softmax(zs), t) for zs, t in zip(logits, targets)])


def create_examples(words: Words, count: int) -> tuple[list[list[int]], list[list[int]]]:
    """Return (rows, targets) for `count` words, padded to equal lengths for the compiler."""
    selected = [words.words[i % len(words.words)] for i in range(count)]
    padded = [words.tokens(word) + [END] * MAX_WORD_LENGTH for word in selected]
    rows = [tokens[:MAX_WORD_LENGTH] for tokens in padded]
    return rows, [tokens[1 : MAX_WORD_LENGTH + 1] for tokens in padded]


def main(words: Words) -> None:
    """Train the model, and print its loss and ten sampled words."""
    gpt, (rows, targets) = GPT(len(words.alphabet)), create_examples(words, 1000)
    history = minimize(
        gpt.compute_loss,
        gpt.parameters(),
        rows,
        targets,
        epochs=2,
        rate=lambda epoch: 0.01 / 2**epoch,
        optimizer="adam",
        compiled=True,
    )
    tokens_per_word = fmean(MAX_WORD_LENGTH - row[1:].count(END) for row in rows)
    print(f"loss for each letter: {history.losses[-1] / tokens_per_word:.2f}")

    def predict_next(tokens: list[int]) -> list[float]:
        return [p.data for p in softmax([z / TEMPERATURE for z in gpt.compute_logits(tokens)[-1]])]

    rng = Random(0)
    print(*[words.sample_word(predict_next, rng) for _ in range(10)])


if __name__ == "__main__":
    main(load_words())
