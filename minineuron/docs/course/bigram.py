"""A bigram model, which predicts the next letter from the previous one alone.

pick(table, i) is table[i], in a form that can be compiled.
Run it with: python -m minineuron.docs.course.bigram [FILE]
"""

from random import Random

from minineuron import Value, jit, log_softmax, minimize, pick, softmax

from .words import Words, load_words


def main(words: Words) -> None:
    """Train the model, and print its loss and ten sampled words."""
    vocabulary_size = len(words.alphabet)
    # logits[previous][next]. A Value is an autograd scalar.
    logits = [[Value(0.0) for _ in range(vocabulary_size)] for _ in range(vocabulary_size)]

    def compute_loss(row: list[int], targets: list[int]) -> Value:
        log_probabilities = log_softmax(pick(logits, row[0]))
        return -pick(log_probabilities, targets[0])

    rows, targets = [], []
    for tokens in map(words.tokens, words.words[:3000]):  # letter indices, between boundary tokens
        rows += [[token] for token in tokens[:-1]]
        targets += [[token] for token in tokens[1:]]
    history = minimize(compute_loss, logits, rows, targets, epochs=5, rate=0.2, compiled=True)
    print(f"loss for each letter: {history.losses[-1]:.2f}")

    predict_next, rng = jit(lambda row: softmax(pick(logits, row[0])), logits), Random(0)
    print(*[words.sample_word(lambda tokens: predict_next(tokens[-1:]), rng) for _ in range(10)])


if __name__ == "__main__":
    main(load_words())
