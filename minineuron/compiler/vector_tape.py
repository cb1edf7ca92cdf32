"""A tape on which a long `dot` is one instruction, and `pick` is an indexed lookup.

Scalar code is fastest, but its size grows with the number of multiplications. So in a large step,
the weights of each long dot product, and each table of `pick`, are grouped into one list. After the
forward pass, the graph is rewritten to have one leaf for each group, whose data is a Vector.

A tape records the operations on Tracers (symbolic floats) and Vectors (symbolic lists). A Ref names
a variable or a result on it. A Value is an autograd node, and pick(table, i) is table[i].
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import chain, groupby
from math import inf
from typing import Any, Literal

from .. import ops
from ..ops import Number, Op, Operand
from ..value import Value, find_leaves, sort_topologically
from .tape import Ref, Tape, Tracer, get_ref
from .vectors import RUNTIME_FUNCTIONS, Vector, record_tuple

MIN_VECTOR_LENGTH = 16  # A shorter dot product or table stays scalar.
# A step stays scalar up to this many multiplications in long dot products. Scalar code is up to
# twice as fast, so from LONG_RUN_ROW_COUNT rows on, the limit is three times as high.
MAX_SCALAR_PRODUCTS = 4_000
LONG_RUN_ROW_COUNT = 5_000
TRAINABLE_ROLES = "trained", "penalized"

# "trained": the optimizer updates it. "penalized": trained, with L2 regularization. "frozen": a
# Value that is not updated. "constant": a float. All members of a group have the same Role.
type Role = Literal["trained", "penalized", "frozen", "constant"]
type Group = tuple[Ref, ...]  # the variables of its Values


def get_scalar_budget(row_count: float) -> int:
    """Return the number of multiplications up to which a run of `row_count` rows stays scalar."""
    return MAX_SCALAR_PRODUCTS * (3 if row_count >= LONG_RUN_ROW_COUNT else 1)


class _VectorJacobianProduct(Operand):
    """The derivative of a node that only rearranges data: gradient * self is function(gradient)."""

    def __init__(self, function: Callable[[Any], Number]):
        self.function = function

    def __rmul__(self, gradient: Number) -> Number:
        return self.function(gradient)


def _create_node(data: Number, args: Sequence[Number] = (), *derivatives: Number) -> Value:
    node = Value(0.0)
    node.data, node.args = data, args
    node.op = Op("rearrange", float, lambda y: derivatives) if args else None
    return node


class VectorTape(Tape):
    """A Tape that records long dot products and lookups as operations on lists.

    `variables` maps each Value's variable to that Value and its Role. Trained Values are vectorized
    if they form one of `groups`. With groups=None, every eligible group is, and `select_groups`
    then filters them. Dot products stay scalar until they have used `scalar_budget`
    multiplications. If `is_exact`, results must equal those of eager execution bit for bit.
    """

    def __init__(
        self,
        is_exact: bool,
        variables: Mapping[Ref, tuple[Value, Role]],
        groups: Sequence[Group] | None = (),
        scalar_budget: float = 0,
    ):
        super().__init__(is_exact)
        self.generated_globals |= RUNTIME_FUNCTIONS
        self.leaves: dict[Group, Value] = {}  # one for each group of trained Values
        self._variables, self._is_discovering_groups = variables, groups is None
        self._vectors: dict[Group, Vector] = {}
        self._packed_vectors: dict[tuple[Ref, ...], Vector] = {}  # of scalars that are not a group
        self._nodes: dict[tuple[int, ...], Number] = {}  # by the ids of the Values that they pack
        self._tables: set[Group] = set()
        self._nonzeros: dict[int, tuple[Ref, Ref]] = {}  # (indices, values), by id of the Vector
        self._dots: dict[int, tuple[Tracer, int, list[Vector]]] = {}  # by id of the result
        self._product_count = 0
        a, b = map(Tape().variable, "ab")
        # If a student has edited ops.dot, sumprod would not compute it, so nothing is vectorized.
        is_standard_dot = a.tape.text(ops.dot(a, b, b, a)) == "(a * b) + (b * a)"
        self._scalar_budget = scalar_budget if is_standard_dot else inf
        for group in groups or ():
            self._add_leaf(group)

    def record_op(self, op: Op, args: Sequence[Number]) -> Number:
        half = len(args) // 2
        if Vector in map(type, args):
            if op is not ops.dot:
                raise TypeError(f"{op.name} does not apply to a vector")
            pairs = zip(args[:half], args[half:])  # Gradient clipping computes a norm this way.
            return sum(self._record_dot(a, b) if type(a) is Vector else a * b for a, b in pairs)
        if op is ops.dot and half >= MIN_VECTOR_LENGTH:
            self._product_count += half
            if self._product_count > self._scalar_budget:
                result = self._vectorize_dot(args[:half], args[half:])
                if result is not None:
                    return result
        return super().record_op(op, args)

    def _vectorize_dot(self, ws: Sequence[Number], xs: Sequence[Number]) -> Number:
        """Return ws.xs if either list starts with a group, or else None. The rest stays scalar."""
        for operand in ws, xs:
            length = self._count_same_role_prefix(operand)
            is_long = length >= MIN_VECTOR_LENGTH
            if is_long and self._get_or_create_group(operand[:length]) is not None:
                vectors = [self._pack_scalars(items[:length]) for items in (ws, xs)]
                total = self._record_dot(*vectors)
                for w, x in zip(ws[length:], xs[length:]):
                    total += w * x
                self._dots[id(total)] = total, length, vectors
                return total
        return None

    def _record_dot(self, a: Vector, b: Vector) -> Tracer:
        function = "sum_products" if self.is_exact else "sumprod"  # sumprod changes the rounding.
        if id(b) in self._nonzeros:
            template = function + "(map({0}.__getitem__, {1}), {2})"
            return self.record(template, a.record_dense(), *self._nonzeros[id(b)])
        return self.record(function + "({0}, {1})", a.record_dense(), b.record_dense())

    def record_lookup(self, table: Sequence[Any], index: Tracer) -> Any:
        is_flat = not isinstance(table[0], list | tuple)
        rows = [[entry] for entry in table] if is_flat else table
        items, width = [*row for row in rows], len(rows[0])
        if len(items) < MIN_VECTOR_LENGTH or set(map(len, rows)) != {width}:
            return None
        if any(isinstance(item, list | tuple) or getattr(item, "op", None) for item in items):
            return None
        data = [item.data if isinstance(item, Value) else item for item in items]
        vector, leaf = self._get_or_create_group(data), self._nodes.get(tuple(map(id, items)), 0.0)
        is_detached = self._get_role(data[0]) in TRAINABLE_ROLES and not isinstance(leaf, Value)
        if vector is None or is_detached:
            return None  # It is not a group, or some of its items are detached copies.
        self._tables.add(tuple(map(get_ref, data)))
        start = self.record(f"int({{0}}) * {width}", index.ref).ref
        name, subscript = vector.record_dense(), f"{{0}}[{{1}}:{{1}} + {width}]"
        if name in self.initialization_lines:  # Read only this row from the model's Values.
            row = self.record(f"[v.data for v in {subscript}]", f"values_{name}", start).ref
        else:
            row = self.record(subscript, name, start).ref
        entries: list[Number] = [self.record(f"{{0}}[{i}]", row) for i in range(width)]

        def scatter_gradients(_: object) -> Vector:
            grads = record_tuple(self, [get_ref(entry.grad) for entry in entries])
            # A sparse vector is a sequence of terms (factor, [(index, value), ...]).
            sparse_vector = self.record("((1.0, list(enumerate({0}, {1}))),)", grads, start)
            return Vector(self, len(items), {}, {sparse_vector.ref: 1.0})

        if any(isinstance(item, Value) for item in items):
            row_node = _create_node(0.0, [leaf], _VectorJacobianProduct(scatter_gradients))
            entries = [_create_node(entry, [row_node], 0.0) for entry in entries]
        return entries[0] if is_flat else entries

    def _get_role(self, x: Number) -> Role | None:
        if type(x) is not Tracer:
            return "constant"
        return self._variables[x.ref][1] if x.ref in self._variables else None

    def _count_same_role_prefix(self, items: Sequence[Number]) -> int:
        """Return the number of leading `items` that have one Role."""
        role, run = next(groupby(items, self._get_role))
        return len(list(run)) if role else 0

    def _get_or_create_group(self, items: Sequence[Number]) -> Vector | None:
        """Return the Vector of `items`, if they can be stored as one list."""
        group, role = tuple(map(get_ref, items)), self._get_role(items[0])
        if group in self._vectors or self._count_same_role_prefix(items) < len(items):
            return self._vectors.get(group)
        if role in TRAINABLE_ROLES:
            return self._add_leaf(group) if self._is_discovering_groups else None
        name = f"C{len(self._vectors) + 1}"
        if role == "constant":
            self.generated_globals[name] = list(map(float, items))
        else:
            self.generated_globals[f"values_{name}"] = [self._variables[ref][0] for ref in group]
            self.initialization_lines[name] = f"{name} = [v.data for v in values_{name}]"
        return self._vectors.setdefault(group, Vector(self, len(group), {name: 1.0}))

    def _add_leaf(self, group: Group) -> Vector:
        vector = self._vectors[group] = Vector(self, len(group), {f"W{len(self.leaves) + 1}": 1.0})
        ids = tuple(id(self._variables[ref][0]) for ref in group)
        self.leaves[group] = self._nodes[ids] = _create_node(vector)
        return vector

    def _pack_scalars(self, items: Sequence[Number]) -> Vector:
        """Return `items` as a Vector. It is sparse if most are inputs that are often 0."""
        refs = tuple(map(get_ref, items))
        if refs in self._packed_vectors:
            return self._packed_vectors[refs]
        vector = self._get_or_create_group(items)
        if vector is None:
            packed = record_tuple(self, refs)
            vector = self._packed_vectors[refs] = Vector(self, len(refs), {packed: 1.0})
            if len(set(self.sparse_inputs).intersection(refs)) > 0.75 * len(refs):
                indices = self.record(f"list(compress(range({len(refs)}), {{0}}))", packed).ref
                values = self.record("list(filter(None, {0}))", packed).ref
                self._nonzeros[id(vector)] = indices, values
                sparse_vector = self.record("((1.0, list(zip({0}, {1}))),)", indices, values).ref
                vector.dense, vector.sparse = {}, {sparse_vector: 1.0}
        return vector

    def rewrite_graph(self, loss: Value) -> None:
        """Replace the scalar arguments of each vectorized dot product by two Vector nodes."""
        for node in sort_topologically(loss):
            if node.op is ops.dot and id(node.data) in self._dots:
                _, length, vectors = self._dots[id(node.data)]
                half, args, inputs = len(node.args) // 2, list[Number](), list[Number]()
                for start, vector in zip((0, half), vectors):
                    packed, rest = slice(start, start + length), slice(start + length, start + half)
                    args += self._get_or_create_node(node.args[packed], vector), *node.args[rest]
                    inputs += vector, *node.saved_inputs[rest]
                node.args, node.saved_inputs = args, inputs

    def _get_or_create_node(self, args: Sequence[Number], vector: Vector) -> Number:
        """Return the node that passes a Vector gradient on to `args`, or 0.0 if they need none."""
        ids = tuple(map(id, args))
        if ids not in self._nodes:
            self._nodes[ids] = 0.0
            values = [arg for arg in args if isinstance(arg, Value)]
            if any(v.op or self._get_role(v.data) in TRAINABLE_ROLES for v in values):
                derivatives = [
                    _VectorJacobianProduct(partial(self._record_element, i))
                    for i in range(len(args))
                ]
                self._nodes[ids] = _create_node(vector, args, *derivatives)
        return self._nodes[ids]

    def _record_element(self, index: int, vector: Vector) -> Tracer:
        return self.record(f"{{0}}[{index}]", vector.record_dense())

    def select_groups(self, loss: Value, row_count: float) -> tuple[list[Group], float]:
        """Return the arguments `groups` and `scalar_budget` for the trace of the entire step.

        A group is selected if none of its Values is in another group or is used as a scalar.
        """
        counts = Counter(chain(*self.leaves, *[args for _, args in self.instructions]))
        counts.update(getattr(leaf.data, "ref", "") for leaf in find_leaves(loss))
        is_large = self._product_count > get_scalar_budget(row_count)
        candidates = [group for group in self.leaves if is_large or group in self._tables]
        groups = [group for group in candidates if max(map(counts.__getitem__, group)) == 1]
        return groups, 0 if is_large else inf
