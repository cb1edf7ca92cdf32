"""Format a computation graph as a simplified formula, in Python's syntax.

>>> from minineuron import grad
>>> x = Value(0.5, name="x")
>>> formula(grad(x.sigmoid(), [x])[0])
'sigmoid(x)*(1 - sigmoid(x))'

A simplified graph is a Sum of Terms. A Term is a coefficient times powers of Atoms, and an Atom is
a variable, a function call or a parenthesized Sum.
"""

import math
from collections import Counter
from collections.abc import Container, Iterator, Mapping
from itertools import count
from typing import NamedTuple
lazy from fractions import Fraction

from .. import ops
from ..value import Value, as_value, find_leaves
from .algebra import Atom, Simplifier, Sum, Term, remove_rounding_error

MAX_INLINE_LENGTH = 400  # In a formula with more characters, subexpressions get their own lines.
SUM, PRODUCT, NEGATION, POWER, PRIMARY = range(5)  # precedence, from lowest to highest


class Fragment(NamedTuple):
    """The text of a subexpression, and the precedence of its outermost operator."""

    text: str
    precedence: int = PRIMARY  # a name, a number or a call

    def parenthesize(self, min_precedence: int) -> str:
        """Return the text, in parentheses if its precedence is below `min_precedence`."""
        return self.text if self.precedence >= min_precedence else f"({self.text})"


def formula(y: Value) -> str:
    """Return the formula of `y`, with its named leaves as variables.

    A long formula is preceded by lines that assign its subexpressions to names.
    """
    y = as_value(y)
    names = deduplicate_names({leaf: leaf.name for leaf in find_leaves(y) if leaf.name})
    printer = FormulaPrinter(y, names)
    inline = printer.format_inline(MAX_INLINE_LENGTH)
    return inline.text if inline else "\n".join(printer.format_lines())


def deduplicate_names(names: Mapping[Value, str]) -> dict[Value, str]:
    """Return `names` made unique: two Values that are both named x become x and x_2."""
    used_names = set(names.values())
    alternatives: dict[str, Iterator[str]] = {}
    unique_names = {}
    for value, name in names.items():
        unique_names[value] = next(alternatives[name]) if name in alternatives else name
        alternatives.setdefault(name, generate_names(f"{name}_", used_names, start=2))
    return unique_names


def generate_names(prefix: str, used_names: Container[str], start: int = 1) -> Iterator[str]:
    """Yield `prefix` followed by each integer from `start`, except for `used_names`."""
    return (name for i in count(start) if (name := f"{prefix}{i}") not in used_names)


class FormulaPrinter:
    """Formats the simplified graph of `y`, in which the nodes in `names` are variables."""

    def __init__(self, y: Value, names: Mapping[Value, str]):
        simplifier = Simplifier(names)
        self.result, self.atoms = simplifier.simplify(y), simplifier.atoms
        self.fragments: dict[int, Fragment] = {}  # by atom index
        self.use_counts = Counter(_list_atoms(self.result))  # It omits atoms that canceled.
        for index in reversed(range(len(self.atoms))):
            if index in self.use_counts:
                self.use_counts.update(_list_atoms(*self.atoms[index].args))

    def format_inline(self, max_length: float = math.inf) -> Fragment | None:
        """Return the formula on one line, or None if it has more than `max_length` characters."""
        for index in sorted(self.use_counts):
            self.fragments[index] = self._format_atom(self.atoms[index])
            if len(self.fragments[index].text) > max_length:
                return None
        fragment = self._format_sum(self.result)
        return fragment if len(fragment.text) <= max_length else None

    def format_lines(self) -> Iterator[str]:
        """Yield an assignment for each long or repeated subexpression, and then the formula."""
        unused_names = generate_names("u", {atom.name for atom in self.atoms})
        for index in sorted(self.use_counts):
            atom = self.atoms[index]
            fragment = self.fragments[index] = self._format_atom(atom)
            if not atom.name and len(fragment.text) > (12 if self.use_counts[index] > 1 else 60):
                name = next(unused_names)
                self.fragments[index] = Fragment(name)
                yield f"{name} = {fragment.text}"
        yield self._format_sum(self.result).text

    def _format_atom(self, atom: Atom) -> Fragment:
        if atom.name:
            return Fragment(atom.name)
        args = [self._format_sum(arg) for arg in atom.args]
        if atom.op is None:
            return args[0]
        if atom.op is ops.exponential:  # x**n with a variable exponent
            return Fragment("**".join(arg.parenthesize(PRIMARY) for arg in args), POWER)
        return Fragment(f"{atom.op.name}({', '.join(arg.text for arg in args)})")

    def _format_sum(self, terms: Sum) -> Fragment:
        if not terms:
            return Fragment("0")
        index = next((i for i, term in enumerate(terms) if term.coefficient > 0), 0)
        first, *rest = terms[index], *terms[:index], *terms[index + 1 :]  # 1 - x, not -x + 1
        text, precedence = fragment = self._format_term(first)
        if first.coefficient < 0:
            text = f"-{fragment.parenthesize(PRODUCT)}"
            precedence = PRODUCT if precedence == PRODUCT else NEGATION
        for term in rest:
            operator, min_precedence = ("-", PRODUCT) if term.coefficient < 0 else ("+", SUM)
            text += f" {operator} {self._format_term(term).parenthesize(min_precedence)}"
        return Fragment(text, SUM if rest else precedence)

    def _format_term(self, term: Term) -> Fragment:
        """Return `term` without its sign, as numerator/denominator."""
        # Names come before calls and parentheses: x*sin(x), not sin(x)*x.
        powers = sorted(term.powers, key=lambda power: not self.atoms[power[0]].name)
        numerator = [self._format_power(index, n) for index, n in powers if n > 0]
        denominator = [self._format_power(index, -n) for index, n in powers if n < 0]
        p, q = _format_fraction(abs(term.coefficient), prefer_fraction=bool(denominator))
        if p != "1" or not numerator:
            numerator.insert(0, Fragment(p))
        if q != "1":
            denominator.insert(0, Fragment(q))
        if not denominator:
            return _format_product(numerator)
        dividend = _format_product(numerator).parenthesize(PRODUCT)
        return Fragment(f"{dividend}/{_format_product(denominator).parenthesize(POWER)}", PRODUCT)

    def _format_power(self, atom_index: int, n: float) -> Fragment:
        base = self.fragments[atom_index]
        if n == 1:
            return base
        p, q = _format_fraction(n)
        exponent = p if q == "1" else f"({p}/{q})"
        return Fragment(f"{base.parenthesize(PRIMARY)}**{exponent}", POWER)


def _list_atoms(*sums: Sum) -> list[int]:
    return [index for terms in sums for term in terms for index, _ in term.powers]


def _format_product(factors: list[Fragment]) -> Fragment:
    if len(factors) == 1:
        return factors[0]
    return Fragment("*".join(factor.parenthesize(PRODUCT) for factor in factors), PRODUCT)


def _format_fraction(x: float, prefer_fraction: bool = False) -> tuple[str, str]:
    """Return (numerator, denominator): 2/3 for 0.666..., but 0.5/1 unless `prefer_fraction`."""
    text = _format_number(x)
    is_long = len(text) > 12
    if 1e-9 < x < 1e9 and x % 1 and (prefer_fraction or is_long):
        fraction = Fraction(x).limit_denominator(60 if is_long else 9)
        if math.isclose(fraction, x, rel_tol=1e-15):
            return str(fraction.numerator), str(fraction.denominator)
        if len(reciprocal := _format_number(remove_rounding_error(1 / x))) < len(text) - 4:
            return "1", reciprocal
    return text, "1"


def _format_number(x: float) -> str:
    return repr(float(x)).removesuffix(".0")
