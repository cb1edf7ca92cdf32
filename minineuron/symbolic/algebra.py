"""Simplify a computation graph: collect like terms, and fold arithmetic on constants.

An expression becomes a sum of terms. A term is a coefficient times powers of atoms, and an atom
is a subexpression that is not expanded: a name, a function call or a parenthesized sum. In
3*x**2*sin(x) + 1 the atoms are x and sin(x). Equal atoms share one index in a list, so comparing
two subexpressions only compares indices.
"""

import math
from collections.abc import Hashable, Mapping
from functools import reduce
from typing import NamedTuple

from .. import ops
from ..ops import Number, Op
from ..value import Value, as_value, sort_topologically

# A sum with more terms, or a term with more factors, becomes an atom. This keeps the run time
# linear.
MAX_OPERANDS = 24

type Sum = tuple[Term, ...]  # The empty sum is 0.


class Term(NamedTuple):
    """A coefficient times powers of atoms."""

    coefficient: float
    powers: tuple[tuple[int, float], ...] = ()  # (atom index, exponent), in order of appearance


class Atom(NamedTuple):
    """A variable if `name` is set, a call if `op` is, and otherwise the sum args[0]."""

    name: str = ""
    op: Op | None = None
    args: tuple[Sum, ...] = ()


def remove_rounding_error(x: float) -> float:
    """Return `x` to 10 digits if that changes only its last bits, so that 0.1 * 3 is 0.3."""
    rounded = float(f"{x:.10g}")
    return rounded if abs(rounded - x) <= 4e-16 * abs(x) else x


class Simplifier:
    """Converts graphs to Sums. The nodes in `names` are variables; other leaves are constants."""

    def __init__(self, names: Mapping[Value, str]):
        self.names = names
        self.atoms: list[Atom] = []  # in topological order
        self._atom_indices: dict[Hashable, int] = {}

    def simplify(self, y: Value) -> Sum:
        """Return the graph of `y` as a Sum, whose indices refer to `atoms`."""
        sums: dict[Value, Sum] = {}

        def convert_to_sum(x: Number) -> Sum:
            if x in self.names:
                return self._intern_atom(Atom(self.names[x]))
            if x in sums:
                return sums[x]
            constant = as_value(x).data
            return (Term(remove_rounding_error(constant)),) if constant else ()

        for node in sort_topologically(y):
            if node.op and node not in self.names:
                sums[node] = self._apply_op(node.op, [convert_to_sum(arg) for arg in node.args])
        return convert_to_sum(y)

    def _apply_op(self, op: Op, args: list[Sum]) -> Sum:
        """Return op(*args). `power` and `exponential` are both x**n, and `dot` takes (*ws, *xs)."""
        match op:
            case ops.add:
                return self._add_sums(*args)
            case ops.subtract:
                return self._add_sums(args[0], _negate_sum(args[1]))
            case ops.negate:
                return self._multiply_sums((Term(-1.0),), args[0])
            case ops.multiply:
                return self._multiply_sums(*args)
            case ops.divide:
                return self._multiply_sums(args[0], self._raise_to_power(args[1], -1))
            case ops.power | ops.exponential if not any(term.powers for term in args[1]):
                return self._raise_to_power(args[0], args[1][0].coefficient if args[1] else 0)
            case ops.dot:
                length = len(args) // 2
                products = map(self._multiply_sums, args[:length], args[length:])
                return reduce(self._add_sums, products, ())
        return self._intern_atom(Atom(op=op, args=tuple(args)))

    def _intern_atom(self, atom: Atom, exponent: float = 1) -> Sum:
        """Return atom**exponent. The atom is appended to `atoms` unless an equal one is there."""
        key = atom.name, atom.op, *map(frozenset, atom.args)
        if key not in self._atom_indices:
            self._atom_indices[key] = len(self.atoms)
            self.atoms.append(atom)
        return (Term(1.0, ((self._atom_indices[key], exponent),)),)

    def _wrap_sum_as_atom(self, a: Sum, exponent: float = 1) -> Sum:
        return self._intern_atom(Atom(args=(a,)), exponent)

    def _convert_to_term(self, a: Sum) -> Term:
        """Return `a` as one term: an atom if it is long, or if multiplying it could overflow."""
        is_short = len(a) == 1 and len(a[0].powers) <= MAX_OPERANDS
        is_safe = is_short and 1e-150 < abs(a[0].coefficient) < 1e150
        return a[0] if is_safe else self._wrap_sum_as_atom(a)[0]

    def _add_sums(self, a: Sum, b: Sum) -> Sum:
        terms: dict[Hashable, Term] = {}
        for operand in a, b:
            is_short = len(operand) <= MAX_OPERANDS
            for term in operand if is_short else self._wrap_sum_as_atom(operand):
                if like_term := terms.get(key := frozenset(term.powers)):
                    coefficient = remove_rounding_error(like_term.coefficient + term.coefficient)
                    term = Term(coefficient, like_term.powers)
                terms[key] = term
        nonzero = tuple(term for term in terms.values() if term.coefficient)
        return self._unwrap_sum_atom(nonzero[0]) if len(nonzero) == 1 else nonzero

    def _multiply_sums(self, a: Sum, b: Sum) -> Sum:
        if not (a and b):
            return ()
        left, right = self._convert_to_term(a), self._convert_to_term(b)
        exponents = dict(left.powers)
        for atom, n in right.powers:
            exponents[atom] = remove_rounding_error(exponents[atom] + n) if atom in exponents else n
        coefficient = remove_rounding_error(left.coefficient * right.coefficient)
        powers = tuple((atom, n) for atom, n in exponents.items() if n)
        return self._unwrap_sum_atom(Term(coefficient, powers))

    def _raise_to_power(self, a: Sum, n: float) -> Sum:
        if n == 0:
            return (Term(1.0),)
        if n == 1 or (n > 0 and not a):
            return a
        coefficient, powers = self._convert_to_term(a)
        is_atom = coefficient == 1 and len(powers) == 1 and powers[0][1] == 1
        # Exponents multiply only if n is an integer: (x**2)**0.5 is not x.
        if is_atom or (n % 1 == 0 and abs(n * math.log10(abs(coefficient))) < 15):
            powers = tuple((atom, remove_rounding_error(m * n)) for atom, m in powers)
            return self._unwrap_sum_atom(Term(remove_rounding_error(coefficient**n), powers))
        return self._wrap_sum_as_atom(a, n)

    def _unwrap_sum_atom(self, term: Term) -> Sum:
        """Rewrite 1*(a + b) as a + b, and -1*(a - b) as b - a."""
        if abs(term.coefficient) == 1 and len(term.powers) == 1:
            index, exponent = term.powers[0]
            atom = self.atoms[index]
            if exponent == 1 and not atom.name and not atom.op:
                terms = atom.args[0] if term.coefficient > 0 else _negate_sum(atom.args[0])
                if term.coefficient > 0 or any(t.coefficient > 0 for t in terms):
                    return terms
        return (term,)


def _negate_sum(a: Sum) -> Sum:
    return tuple(Term(-term.coefficient, term.powers) for term in a)
