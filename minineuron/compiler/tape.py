"""Tracers, which replace floats, and the tape on which they record their arithmetic.

>>> from minineuron import ops
>>> tape = Tape()
>>> x = tape.variable("x")
>>> tape.text(ops.relu(2 * x + 0) - 1)
'(0.0 if (2.0 * x) <= 0.0 else (2.0 * x)) - 1.0'

A tracer has no concrete value. Code that needs one, or branches on it, has data-dependent control
flow, and raises NotCompilableError.

A Value is an autograd scalar, whose data may be a tracer. An Op is a primitive operation.
"""

import math
import re
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from types import FunctionType, SimpleNamespace
from typing import Any, NoReturn

from ..ops import Number, Op, Operand
from ..value import Value
from .errors import NotCompilableError, find_location

MAX_INSTRUCTIONS = 640_000  # Python's own compiler needs about 1 kB for each.
BRANCH_ERROR = "the code branches on a number (if, max, min): use maximum, relu or (v > 0) * x"
INDEX_ERROR = "the code uses a number as an index or a key: use pick(table, i)"
FLOAT_ERROR = "the code needs a float (math.exp, round, printing): use a method such as v.exp()"

type Ref = str | int  # a variable's name or a literal, or the index of an instruction on the tape
type Instruction = tuple[str, tuple[Ref, ...]]  # a template such as ADD, and its arguments

ADD, SUBTRACT, MULTIPLY, DIVIDE = "{0} + {1}", "{0} - {1}", "{0} * {1}", "{0} / {1}"
NEGATE, POWER = "-{0}", "{0} ** {1}"
ZERO, ONE = "0.0", "1.0"
_RIGHT_IDENTITIES = {ADD: ZERO, SUBTRACT: ZERO, DIVIDE: ONE, POWER: ONE}
_POWERS_OF_2 = {repr(2.0**n): 2.0**n for n in range(-3, 4)}  # These multiply with no rounding.


def _create_operator(template: str, is_reflected: bool = False) -> Callable[[Tracer, Any], Any]:
    def apply_operator(self: Tracer, other: Number) -> Any:
        if type(other) is not Tracer and isinstance(other, Operand):
            return NotImplemented  # Defer to the Value's reflected operator.
        a, b = (get_ref(other), self.ref) if is_reflected else (self.ref, get_ref(other))
        return self.tape.record_arithmetic(template, a, b)

    return apply_operator


class Tracer(Operand):
    """Replaces a float. Each operation on it records an instruction on its tape."""

    __slots__ = ("ref", "tape")

    def __init__(self, tape: Tape, ref: Ref):
        self.tape, self.ref = tape, ref

    __add__, __radd__ = _create_operator(ADD), _create_operator(ADD, True)
    __sub__, __rsub__ = _create_operator(SUBTRACT), _create_operator(SUBTRACT, True)
    __mul__, __rmul__ = _create_operator(MULTIPLY), _create_operator(MULTIPLY, True)
    __truediv__, __rtruediv__ = _create_operator(DIVIDE), _create_operator(DIVIDE, True)
    __pow__, __rpow__ = _create_operator(POWER), _create_operator(POWER, True)
    # A comparison is recorded too. Only converting its result to a bool is a branch.
    __lt__, __le__ = _create_operator("{0} < {1}"), _create_operator("{0} <= {1}")
    __gt__, __ge__ = _create_operator("{0} > {1}"), _create_operator("{0} >= {1}")
    __eq__, __ne__ = _create_operator("{0} == {1}"), _create_operator("{0} != {1}")

    def __neg__(self) -> Tracer:
        return self.tape.record(NEGATE, self.ref)

    def __abs__(self) -> Number:
        return self.tape.record_call(math.fabs, self)

    def apply(self, op: Op, *args: Number) -> Number:
        if any(issubclass(kind, Value) for kind in set(map(type, args))):
            return Value.apply(op, *args)
        return self.tape.record_op(op, args)

    def __bool__(self) -> bool:
        return self.tape.pop_forced_branch(self)

    def __index__(self) -> NoReturn:
        self.tape.reject(INDEX_ERROR)

    def __float__(self, *_: object) -> NoReturn:
        self.tape.reject(FLOAT_ERROR)

    __hash__ = __index__
    __round__ = __format__ = __repr__ = __float__

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return float  # isinstance(x, float) must give the same result as in an eager run.


def get_ref(x: Number) -> Ref:
    """Return the tape's reference to `x`, which is a tracer or a constant."""
    if type(x) is Tracer:
        return x.ref
    literal = repr(float(x))  # Generated code imports inf and nan from math.
    return f"({literal})" if literal[0] == "-" else literal


def format_fields(count: int, start: int = 0) -> str:
    """Return the template of an argument list, such as "{0}, {1}"."""
    return ", ".join(f"{{{i}}}" for i in range(start, start + count))


def replace_globals(function: Callable[..., Any], **names: Any) -> Callable[..., Any]:
    """Return a copy of `function` in which these global `names` have other values."""
    if type(function) is not FunctionType:
        return function
    scope = function.__globals__ | names
    defaults = function.__defaults__, function.__closure__, function.__kwdefaults__
    return FunctionType(function.__code__, scope, None, *defaults)


class Tape:
    """A list of instructions. Unless `is_exact`, it may reassociate, which changes the rounding."""

    def __init__(self, is_exact: bool = True):
        self.is_exact = is_exact
        self.instructions: list[Instruction] = []
        self.generated_globals: dict[str, Any] = {}  # other than the members of math
        self.helper_names: dict[str, str] = {}  # the source of each generated helper -> its name
        # variable -> the line that assigns it at the start of the generated function
        self.initialization_lines: dict[str, str] = {}
        self.sampling_lines: list[str] = []  # They draw random numbers, and run even if unused.
        self.sparse_inputs: list[str] = []  # the variables that are often 0
        self.nonzero_conditions: dict[str, str] = {}  # template -> the test for a nonzero result
        self.error: NotCompilableError | None = None  # kept in case the traced code catches it
        self._indices: dict[Instruction, int] = {}  # for common subexpression elimination
        self._left_factor_counts = Counter[Ref]()  # how often each Ref is the a of a * b
        self._indicator_templates: set[str] = set()  # those whose result is 0 or 1
        self._templates: dict[tuple[Op, int], str] = {}  # by operation and number of arguments
        self._traceable_functions: dict[Op, Callable[..., Number]] = {}
        self._forced_branches: list[bool] = []  # set by `_create_template`, to trace each branch
        self._branch_conditions: list[Tracer] = []

    def variable(self, name: str) -> Any:
        """Return a tracer for the variable `name` of the generated code."""
        return Tracer(self, name)

    def text(self, x: Number) -> str:
        """Return one fully parenthesized expression for `x`."""
        ref = get_ref(x)
        if isinstance(ref, str):
            return ref
        template, args = self.instructions[ref]
        texts = [a if isinstance(a, str) else f"({self.text(Tracer(self, a))})" for a in args]
        return template.format(*texts)

    def record(self, template: str, *args: Ref) -> Tracer:
        """Append an instruction, unless the tape has it already, and return its result."""
        index = self._indices.setdefault((template, args), len(self.instructions))
        if index == len(self.instructions):
            if index == MAX_INSTRUCTIONS:
                self.reject(f"one step takes over {MAX_INSTRUCTIONS:,} operations")
            self.instructions.append((template, args))
        return Tracer(self, index)

    def record_arithmetic(self, template: str, a: Ref, b: Ref) -> Number:
        """Simplify, then `record`: x + 0 and x / 1 are x, and a + -b is a - b."""
        if template is MULTIPLY:
            return self._record_product(a, b)
        if template is ADD and a == ZERO:
            return Tracer(self, b)
        if b == _RIGHT_IDENTITIES.get(template):
            return Tracer(self, a)
        if template is ADD and type(b) is int and self.instructions[b][0] is NEGATE:
            return self.record(SUBTRACT, a, *self.instructions[b][1])
        return self.record(template, a, b)

    def _record_product(self, a: Ref, b: Ref) -> Number:
        for factor, other in (a, b), (b, a):
            if type(factor) is str:
                if factor in (ZERO, ONE):
                    return Tracer(self, other) if factor == ONE else 0.0
                if factor == "(-1.0)":
                    return self.record(NEGATE, other)
            if type(other) is not int:
                continue
            template, args = self.instructions[other]
            if template in self._indicator_templates:  # x * step(z) is x if z > 0, else 0.
                conditional = self._create_conditional(self.nonzero_conditions[template], "{1}")
                return self.record(conditional, *args, factor)
            if template is MULTIPLY and factor in _POWERS_OF_2 and args[0] in _POWERS_OF_2:
                constant = _POWERS_OF_2[factor] * _POWERS_OF_2[args[0]]
                return self._record_product(repr(constant), args[1])
            # With the learning rate, (rate * d) * x saves one product for each x that shares d.
            is_shared = template is MULTIPLY and self._left_factor_counts[args[0]] > 1
            if is_shared and factor == "rate" and not self.is_exact:
                return self.record(MULTIPLY, self.record(MULTIPLY, factor, args[0]).ref, args[1])
        self._left_factor_counts[a] += 1
        return self.record(MULTIPLY, a, b)

    def record_op(self, op: Op, args: Sequence[Number]) -> Number:
        """Record op(*args): inlined if `op.compute` can be traced, and else as one instruction."""
        if op.compute is math.pow and get_ref(args[1]) == "2.0" and not self.is_exact:
            return args[0] * args[0]
        if (op, len(args)) not in self._templates:
            earlier_error, self.error = self.error, None
            try:
                result = self._make_traceable(op)(*args)
                if not self.error:
                    return result
            except NotCompilableError, TypeError, AttributeError:
                if len(self.instructions) == MAX_INSTRUCTIONS:
                    raise
            finally:
                self.error = earlier_error
            self._templates[op, len(args)] = self._create_template(op, len(args))
        return self.record(self._templates[op, len(args)], *map(get_ref, args))

    def record_call(self, function: Callable[..., Any], *args: Any) -> Any:
        """Record a call of a built-in function. An argument may be a list, as for math.fsum."""
        numbers: list[Number] = []
        fields = []
        for arg in args:
            items = arg if type(arg) in (list, tuple) else [arg]
            text = format_fields(len(items), start=len(numbers))
            fields.append(f"[{text}]" if items is arg else text)
            numbers += items
        if Tracer not in map(type, numbers):
            return function(*args)
        return self.record(f"{function.__name__}({', '.join(fields)})", *map(get_ref, numbers))

    def record_lookup(self, table: Sequence[Any], index: Tracer) -> Any:
        """Return table[index] as one indexed lookup, or None. Only a subclass can do that."""
        return None

    def record_sample(self, sampler: Callable[[], float]) -> Number:
        """Return a variable that a line of `sampling_lines` sets to sampler()."""
        name = f"noise{len(self.generated_globals) + 1}"
        self.generated_globals[f"draw_{name}"] = sampler
        self.sampling_lines.append(f"{name} = draw_{name}()")
        return self.variable(name)

    def reject(self, reason: str) -> NoReturn:
        """Raise NotCompilableError at the current line of the traced code."""
        self.error = NotCompilableError(reason, find_location(sys._getframe()))
        raise self.error

    def pop_forced_branch(self, condition: Tracer) -> bool:
        """Return the outcome of an `if` that `_create_template` has forced. Reject any other."""
        if not self._forced_branches:
            self.reject(BRANCH_ERROR)
        self._branch_conditions.append(condition)
        return self._forced_branches.pop()

    def _make_traceable(self, op: Op) -> Callable[..., Number]:
        """Return `op.compute` with versions of `math`, `max` and `min` that accept tracers."""
        if op not in self._traceable_functions:
            members = {
                name: partial(self.record_call, member) if callable(member) else member
                for name, member in vars(math).items()
            }
            extrema = {f.__name__: partial(self.record_call, f) for f in (max, min)}
            traced_math = SimpleNamespace(**members)
            self._traceable_functions[op] = replace_globals(op.compute, math=traced_math, **extrema)
        return self._traceable_functions[op]

    def _create_template(self, op: Op, arg_count: int) -> str:
        """Return `a if test else b` for an operation with one branch, and a call for any other."""
        temporary_tape = Tape()
        args = [temporary_tape.variable(f"{{{i}}}") for i in range(arg_count)]
        try:
            branches = []
            for outcome in True, False:
                temporary_tape._forced_branches = [outcome]
                branches.append(temporary_tape.text(temporary_tape._make_traceable(op)(*args)))
            condition = temporary_tape.text(temporary_tape._branch_conditions[0])
            if not temporary_tape.error and not temporary_tape.generated_globals:
                return self._create_conditional(condition, *branches)
        except NotCompilableError, TypeError, AttributeError, IndexError, RecursionError:
            pass
        name = getattr(op.compute, "__name__", "")
        if getattr(math, name, None) is not op.compute:
            name = "f_" + re.sub("[^a-zA-Z0-9]", "_", op.name)
            while self.generated_globals.setdefault(name, op.compute) is not op.compute:
                name += "_"
        return f"{name}({format_fields(arg_count)})"

    def _create_conditional(self, condition: str, if_true: str, if_false: str = ZERO) -> str:
        """Return the template of a conditional expression.

        If one branch is 0, store the condition for a nonzero result in `nonzero_conditions`.
        """
        template = f"{if_true} if {condition} else {if_false}"
        tests_first_argument = "{0}" in condition and not re.search(r"\{[1-9]", condition)
        if ZERO in (if_true, if_false) and tests_first_argument:
            # `x > 0` is faster than `not x <= 0`, and differs from it only if x is NaN.
            ignores_nan = not self.is_exact and condition == "{0} <= 0.0"
            negation = "{0} > 0.0" if ignores_nan else f"not ({condition})"
            self.nonzero_conditions[template] = condition if if_false == ZERO else negation
            if {if_true, if_false} == {ZERO, ONE}:
                self._indicator_templates.add(template)
        return template
