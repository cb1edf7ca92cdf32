"""A net that predicts the next letter from the embeddings of the previous three.

pick(table, i) is table[i], in a form that can be compiled.
Run it with: python -m minineuron.docs.course.embedding [FILE]
"""

from collections.abc import Sequence
from random import Random

from minineuron import Net, Value, jit, log_softmax, minimize, pick, softmax

from .words import END, Words, load_words

CONTEXT_LENGTH = 3
EMBEDDING_SIZE = 6


def context(tokens: list[int]) -> list[int]:
    """Return the last CONTEXT_LENGTH tokens, padded on the left with the boundary token END."""
    return ([END] * CONTEXT_LENGTH + tokens)[-CONTEXT_LENGTH:]


def main(words: Words) -> None:
    """Train the model, and print its loss and ten sampled words."""
    rng, vocabulary_size = Random(0), len(words.alphabet)
    embeddings = [
        [Value(rng.gauss(0, 1)) for _ in range(EMBEDDING_SIZE)] for _ in range(vocabulary_size)
    ]
    net = Net([CONTEXT_LENGTH * EMBEDDING_SIZE, 32, vocabulary_size], "tanh", "linear")

    def compute_logits(row: Sequence[float]) -> list[Value]:
        return net([x for token in row for x in pick(embeddings, token)])

    def compute_loss(row: list[int], targets: list[int]) -> Value:
        return -pick(log_softmax(compute_logits(row)), targets[0])

    rows, targets = [], []
    for tokens in map(words.tokens, words.words[:3000]):  # letter indices, between two END tokens
        rows += [context(tokens[:i]) for i in range(1, len(tokens))]
        targets += [[token] for token in tokens[1:]]
    parameters = [*embeddings, net.parameters()]
    history = minimize(compute_loss, parameters, rows, targets, epochs=6, rate=0.02, compiled=True)
    print(f"loss for each letter: {history.losses[-1]:.2f}")

    predict_next = jit(lambda row: softmax(compute_logits(row)), parameters)
    print(*[words.sample_word(lambda x: predict_next(context(x)), rng) for _ in range(10)])


if __name__ == "__main__":
    main(load_words())
