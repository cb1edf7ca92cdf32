"""Format numbers, counts, lists and users' text for messages and figures."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from unicodedata import category

from .messages import Message, join_messages


def format_fixed(x: float) -> str:
    """Return `x` with four decimals, or with an exponent if it is below 5e-5 or at least 1e9."""
    if x == 0:
        return "0.0000"
    return f"{x:.4f}" if 5e-5 <= abs(x) < 1e9 else f"{x:.1e}" if abs(x) < 1 else f"{x:.4e}"


def format_short(x: float) -> str:
    """Return `format_fixed(x)` without trailing zeros."""
    return re.sub(r"\.?0*(?=e|$)", "", format_fixed(x), count=1)


def format_operands(operands: Sequence[float], compute: Callable[..., float]) -> list[str]:
    """Format `operands` with enough digits for `compute` to reproduce its displayed result."""
    result = compute(*operands)
    tolerance = 1e-4 if 5e-5 <= abs(result) < 1e9 or not result else abs(result) * 1e-2
    integer_digits = [len(f"{abs(x):.0f}") if abs(x) >= 1 else 0 for x in operands]
    for extra_digits in range(13):
        texts = [
            f"{x:.{min(digits + 4 + extra_digits, 17)}g}" if extra_digits else format_short(x)
            for x, digits in zip(operands, integer_digits)
        ]
        with suppress(ArithmeticError, ValueError):
            if abs(compute(*map(float, texts)) - result) <= tolerance:
                return texts
    return list(map(repr, operands))


def format_count(count: int, noun: str) -> Message:
    """Return `count` and the singular or plural of `noun`, as in "1,000 rows"."""
    plural = re.sub("(?<![aeiou])y$", "ie", noun) + ("es" if noun.endswith("s") else "s")
    return join_messages(" ", [f"{count:,}", Message(noun if count == 1 else plural)])


def format_list(items: Sequence[str], max_count: int = 6) -> Message:
    """Return the first `max_count` of `items`, separated by commas, and the count of the rest."""
    text, omitted_count = join_messages(", ", items[:max_count]), len(items) - max_count
    if omitted_count > 0:
        return Message("{items} and {n:,} more", items=text, n=omitted_count)
    return text


def escape_text(text: str) -> str:
    """Return `text` with its control characters escaped, so that no terminal interprets them."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or category(c) == "Zs" else ascii(c)[1:-1] for c in text)
