"""The training data of the language models, and the sampling of new words from them."""

import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random

MAX_WORD_LENGTH = 8
END = 0  # This token marks both the start and the end of a word. The letters count from 1.


class Words:
    """The distinct words of some text files, or of this manual, in a random order."""

    def __init__(self, files: Sequence[str | Path] = ()):
        # guia.md is in Spanish, so it is excluded.
        files = files or [p for p in Path(__file__).parents[1].rglob("*.md") if p.stem != "guia"]
        text = " ".join(Path(file).read_text("utf-8") for file in files).lower()
        self.words = sorted(set(re.findall(rf"\b[^\W\d_]{{3,{MAX_WORD_LENGTH}}}\b", text)))
        if not self.words:
            raise ValueError(f"the text has no word of 3 to {MAX_WORD_LENGTH} letters")
        Random(0).shuffle(self.words)
        self.alphabet = [".", *sorted(set("".join(self.words)))]

    def tokens(self, word: str) -> list[int]:
        """Return the index of each letter in `alphabet`, with END on both sides."""
        return [END, *map(self.alphabet.index, word), END]

    def sample_word(self, predict_next: Callable[[list[int]], Sequence[float]], rng: Random) -> str:
        """Return a random word. `predict_next(tokens)` returns the next token's probabilities."""
        tokens = [END]
        while len(tokens) <= MAX_WORD_LENGTH:
            (token,) = rng.choices(range(len(self.alphabet)), predict_next(tokens))
            if token == END:
                break
            tokens.append(token)
        return "".join(self.alphabet[token] for token in tokens[1:])


def load_words() -> Words:
    """Return the words of the files that are named on the command line, or exit with a message."""
    try:
        return Words(sys.argv[1:])
    except (OSError, ValueError) as error:
        sys.exit(f"cannot read the words, which must be in UTF-8 text: {error}")
