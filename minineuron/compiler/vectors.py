"""Vector: a tracer for a list of floats, on which the unmodified training step can operate.

A vector supports only addition and scaling, which is all that the chain rule, L2 regularization,
SGD and momentum need. It stays an unevaluated sum of terms, so that the update W - rate * (d * X)
is one pass over W, and a sparse term updates only its own elements. Here W is a neuron's weights,
X its inputs, and d the gradient of its weighted sum.

A tracer is a symbolic value. Its operations are recorded on a tape as code templates, whose
arguments are Refs: variables or literals (str), or the indices of earlier results (int).
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache, reduce
from itertools import compress, repeat
from math import fma, sumprod
from operator import add
from typing import Any, NoReturn

from ..ops import Number, Op, Operand
from ..optimizers import Rule
from .tape import ONE, Ref, Tape, Tracer, format_fields, get_ref

type Terms = dict[Ref, Number]  # the coefficient of each vector
# A sum of terms (factor, [(index, value), ...]). Each pair adds factor * value at its index.
type SparseVector = Sequence[tuple[float, Sequence[tuple[int, float]]]]

# Generated code calls the functions in RUNTIME_FUNCTIONS.


def add_scaled(ys: list[float], factor: float, xs: Sequence[float]) -> list[float]:
    """Return ys + factor * xs."""
    return list(map(fma, repeat(factor), xs, ys)) if factor else ys


def sum_scaled(factors: Sequence[float], columns: list[tuple[float, ...]]) -> list[float]:
    """Return a linear combination of vectors: item j is sum(factors[i] * columns[j][i])."""
    return list(map(sumprod, repeat(factors), columns))


def sum_scaled_sparse(factors: Sequence[float], vectors: Sequence[SparseVector]) -> SparseVector:
    """Return the weighted sum of sparse vectors."""
    pairs = zip(factors, vectors)
    return [(a * b, elements) for a, vector in pairs if a for b, elements in vector]


def add_sparse(ys: list[float], vector: SparseVector) -> list[float]:
    """Add `vector` to `ys` in place, and return `ys`."""
    for factor, elements in vector:
        for i, x in elements:
            ys[i] += factor * x
    return ys


def sum_products(ws: Sequence[float], xs: Sequence[float]) -> float:
    """Return sumprod(ws, xs), but rounded after each operation, as `ops.dot` is."""
    total = 0.0
    for w, x in zip(ws, xs):
        total += w * x
    return total


RUNTIME_FUNCTIONS = {
    function.__name__: function
    for function in (add_scaled, sum_scaled, sum_scaled_sparse, add_sparse, sum_products, compress)
}


class Vector(Operand):
    """The sum of the `dense` and the `sparse` terms, each of `length` elements."""

    def __init__(self, tape: Tape, length: int, dense: Terms, sparse: Terms | None = None):
        self.tape, self.length, self.dense, self.sparse = tape, length, dense, sparse or {}
        self._ref: Ref | None = None

    def __add__(self, other: Number) -> Vector:
        if type(other) is float and not other:  # the 0.0 that a gradient starts from
            return self
        if type(other) is not Vector:
            return NotImplemented
        dense, sparse = _add_terms(self.dense, other.dense), _add_terms(self.sparse, other.sparse)
        return Vector(self.tape, self.length, dense, sparse)

    def __mul__(self, factor: Number) -> Vector:
        if isinstance(factor, Operand) and type(factor) is not Tracer:
            return NotImplemented
        dense, sparse = ({r: factor * c for r, c in x.items()} for x in (self.dense, self.sparse))
        return Vector(self.tape, self.length, dense, sparse)

    __radd__, __rmul__ = __add__, __mul__

    def __sub__(self, other: Number) -> Vector:
        return self + -1.0 * other  # type: ignore[no-any-return]

    def apply(self, op: Op, *args: Number) -> Number:
        return self.tape.record_op(op, args)

    def __bool__(self, *_: object) -> NoReturn:
        raise TypeError("a vector cannot be compared")

    __eq__ = __ne__ = __bool__

    def sum_over_batch(self, term_indices: dict[Ref, int]) -> Vector:
        """Return the sum of this vector over the rows of a batch.

        For each row, generated code appends a tuple to its list `batch_terms`. This adds the Refs
        that the sum needs to `term_indices`, which maps each to its index in that tuple.
        """
        tape, sums = self.tape, []
        columns = tape.record("list(zip(*{0}))", "batch_terms").ref

        def concatenate_columns(refs: Iterable[Ref]) -> Ref:
            fields = "".join(
                f"*{{0}}[{term_indices.setdefault(ref, len(term_indices))}], " for ref in refs
            )
            return tape.record(f"({fields})", columns).ref

        for terms, record_sum in (self.dense, _record_dense_sum), (self.sparse, _record_sparse_sum):
            factors = concatenate_columns(map(get_ref, terms.values()))
            sums.append(
                {record_sum(tape, factors, concatenate_columns(terms)): 1.0} if terms else {}
            )
        return Vector(tape, self.length, *sums)

    def record_dense(self) -> Ref:
        """Record the sum as a list of floats."""
        if self._ref is None:
            self._ref = self._record_sum()
        return self._ref

    def _record_sum(self) -> Ref:
        tape, terms = self.tape, dict[Ref, Number]()
        # Sum variables (str) and instruction results (int) separately. Several neurons then record
        # the same zip(*vectors), which common subexpression elimination computes once.
        for ref_type in str, int:
            group = {ref: factor for ref, factor in self.dense.items() if type(ref) is ref_type}
            if len(group) > 2:
                group = {_record_dense_sum(tape, *_record_terms(tape, group)): 1.0}
            terms |= group
        refs, factors = list(terms), list(terms.values())
        if not terms:
            total = tape.record("[0.0] * {0}", str(self.length)).ref
        elif get_ref(factors[0]) == ONE and len(terms) == 1:
            total = refs[0]
        elif get_ref(factors[0]) == ONE and len(terms) == 2:
            args = refs[0], get_ref(factors[1]), refs[1]
            total = tape.record("add_scaled({0}, {1}, {2})", *args).ref
        else:
            (total,) = record_elementwise(
                tape, lambda *xs: [reduce(add, [c * x for c, x in zip(factors, xs)])], refs
            )
        if self.sparse:
            return tape.record("add_sparse(list({0}), {1})", total, self.record_sparse()).ref
        return total

    def is_sparse_update(self, name: str) -> bool:
        """Return whether this is the variable `name` plus sparse terms."""
        return bool(self.sparse) and [*self.dense] == [name] and get_ref(self.dense[name]) == ONE

    def record_sparse(self) -> Ref:
        """Record the sum of the sparse terms alone, as a SparseVector."""
        return _record_sparse_sum(self.tape, *_record_terms(self.tape, self.sparse))


def _add_terms(a: Terms, b: Terms) -> Terms:
    return a | {ref: a.get(ref, 0.0) + factor for ref, factor in b.items()}


def record_tuple(tape: Tape, refs: Sequence[Ref]) -> Ref:
    """Record a tuple literal."""
    return tape.record(f"({format_fields(len(refs))},)", *refs).ref


def _record_terms(tape: Tape, terms: Terms) -> tuple[Ref, Ref]:
    return record_tuple(tape, list(map(get_ref, terms.values()))), record_tuple(tape, list(terms))


def _record_dense_sum(tape: Tape, factors: Ref, vectors: Ref) -> Ref:
    columns = tape.record("list(zip(*{0}))", vectors).ref
    return tape.record("sum_scaled({0}, {1})", factors, columns).ref


def _record_sparse_sum(tape: Tape, factors: Ref, vectors: Ref) -> Ref:
    return tape.record("sum_scaled_sparse({0}, {1})", factors, vectors).ref


def record_elementwise(
    tape: Tape, function: Callable[..., Sequence[Number]], vectors: Sequence[Ref]
) -> list[Ref]:
    """Trace `function` on one element of each vector, and record a loop for each of its results."""
    vectors_by_ref: dict[Ref, Ref] = {f"element{i}": vector for i, vector in enumerate(vectors)}
    results = [get_ref(x) for x in function(*[Tracer(tape, ref) for ref in vectors_by_ref])]
    new_refs = set(results) - vectors_by_ref.keys()
    for result in sorted(new_refs, key=lambda ref: (type(ref) is int, ref)):
        vectors_by_ref[result] = _record_loop(tape, result, vectors_by_ref)
    return [vectors_by_ref[result] for result in results]


def _record_loop(tape: Tape, result: Ref, vectors_by_ref: dict[Ref, Ref]) -> Ref:
    """Define a function that computes `result` for each element, and record its call."""
    elements: dict[Ref, str] = {}
    invariants: dict[Ref, str] = {}

    @cache
    def is_invariant(ref: Ref) -> bool:
        args = tape.instructions[ref][1] if isinstance(ref, int) else ()
        return ref not in vectors_by_ref and all(map(is_invariant, args))

    def format_expression(ref: Any) -> str:
        if ref in vectors_by_ref:
            return elements.setdefault(vectors_by_ref[ref], f"e{len(elements)}")
        if is_invariant(ref):
            return invariants.setdefault(ref, f"c{len(invariants)}")
        template, args = tape.instructions[ref]
        return f"({template.format(*map(format_expression, args))})"

    expression = format_expression(result)
    if not elements:  # The result is the same for every element, so any list gives its length.
        format_expression(next(iter(vectors_by_ref)))
    targets = ", ".join(elements.values())
    parameters = ", ".join([targets.upper(), *invariants.values()])
    source = f"lambda {parameters}: [{expression} for {targets}, in zip({targets.upper()})]"
    name = tape.helper_names.setdefault(source, f"loop{len(tape.helper_names) + 1}")
    args = [*elements, *invariants]
    return tape.record(f"{name}({format_fields(len(args))})", *args).ref


def vectorize_rule(rule: Rule) -> Rule:
    """Extend an optimizer's `rule` to Vectors: directly if it is linear, and else elementwise."""

    def apply_rule(
        w: Number, grad: Number, rate: Number, step_count: Number, *state: Number
    ) -> Any:
        if type(w) is not Vector:
            return rule(w, grad, rate, step_count, *state)
        grad = Vector(w.tape, w.length, {}) + grad
        with suppress(TypeError):
            update = rule(w, grad, rate, step_count, *state)
            if set(map(type, update)) == {Vector}:
                return update
        refs = record_elementwise(
            w.tape,
            lambda w, grad, *state: rule(w, grad, rate, step_count, *state),
            [vector.record_dense() for vector in (w, grad, *state)],
        )
        return tuple(Vector(w.tape, w.length, {ref: 1.0}) for ref in refs)

    return apply_rule
