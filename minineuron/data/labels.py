"""Find the labels of a categorical column, and match the spellings of each."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from .cells import CATEGORICAL_NA_STRINGS, Cell, is_missing_label, parse_float


class Labels(NamedTuple):
    """The result of `find_labels`."""

    names: tuple[str, ...]  # Numbers come first, in order. The missing label, "", comes last.
    merged: list[str]  # rare spellings that were merged into a more frequent one
    ambiguous: list[str]  # frequent spellings that differ only in case or in zeros


def _normalize_label(cell: Cell) -> Cell:
    """Return a key that is equal for `yes.` and `yes`, for 1.0 and 1, and for N/A and ""."""
    if (number := parse_float(cell)) is not None and number.is_integer():
        return number
    text = " ".join(unicodedata.normalize("NFKC", str(cell)).split())
    return "" if is_missing_label(text) else text.rstrip(".") or text


def _fold_case(key: Cell) -> Cell:
    """Return a key that is also equal for Yes and yes, and for 1.10 and 1.1, which may be codes."""
    number = parse_float(key)
    return str(key).casefold() if number is None else number


def find_labels(cells: Sequence[Cell], case: str | None) -> Labels:
    """Return the labels. `case` is "keep", "merge", or None to merge only rare case variants.

    A variant is rare if it has at most a tenth of the count of the most frequent one.
    """
    counts: Counter[Cell] = Counter()
    spellings: dict[Cell, str] = {}  # the most frequent one for each key
    for cell, count in Counter(cells).most_common():
        key = _normalize_label(cell)
        counts[key] += count
        spellings.setdefault(key, "" if key == "" else re.sub(r"^(-?\d+)\.0*$", r"\1", str(cell)))
    variants: dict[Cell, list[Cell]] = defaultdict(list)  # keys that differ only in case or zeros
    for key, _ in counts.most_common():
        variants[_fold_case(key)].append(key)
    if case is None and len(variants.keys() - {""}) == 1:
        case = "keep"  # Case is the only information in a column of AA, Aa and aa.

    keys, merged, ambiguous = [], [], []
    for first, *others in variants.values():
        keys += [first, *others] if case == "keep" else [first]
        if case is None and any(10 * counts[other] > counts[first] for other in others):
            ambiguous += [spellings[key] for key in (first, *others)]
        elif case != "keep":
            merged += [spellings[other] for other in others]
    keys.sort(key=lambda key: (parse_float(key) is None, key == "", _fold_case(key), str(key)))
    names = tuple(unicodedata.normalize("NFC", spellings[key]) for key in keys)
    return Labels(names, merged, ambiguous)


def match_labels(cells: Sequence[Cell], labels: Sequence[str]) -> list[int]:
    """Return the index in `labels` of each cell, or -1 if it matches none.

    A cell is matched exactly, or else after normalization, or else ignoring case.
    """
    exact: dict[Cell, int] = {label: index for index, label in enumerate(labels)}
    by_key = {_normalize_label(label): index for label, index in exact.items()}
    caseless = {_fold_case(key): index for key, index in by_key.items()}

    def find_index(cell: Cell) -> int:
        key = _normalize_label(cell)
        default = by_key.get("", -1) if str(cell).lower() in CATEGORICAL_NA_STRINGS else -1
        return exact.get(cell, by_key.get(key, caseless.get(_fold_case(key), default)))

    indices = {cell: find_index(cell) for cell in set(cells)}
    return [indices[cell] for cell in cells]
