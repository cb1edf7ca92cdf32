"""Generate straight-line Python from a tape, with the same rounding as its instructions.

>>> from minineuron import ops
>>> tape = Tape()
>>> w, x = tape.variable("w"), tape.variable("x")
>>> y = ops.tanh(w * x)
>>> CodeGenerator(tape).generate_assignments({"w": w - y * y})
['v1 = tanh(w * x)', 'w = w - v1 * v1']

A tape is a list of instructions (template, args), such as ("{0} + {1}", ("x", 3)). Each argument
is a Ref: a variable or a literal (str), or the index of an earlier instruction (int).

There are two optimizations. An instruction that is used once is inlined, with no temporary
variable. And where a factor is often 0, as after a relu, a guard (an `if`) skips its products.
"""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache, lru_cache
from itertools import groupby
from types import CodeType
from typing import Any

from ..ops import Number
from .tape import ADD, DIVIDE, MULTIPLY, NEGATE, POWER, SUBTRACT, Ref, Tape, get_ref

MAX_DEPTH = 50  # Python's own compiler fails on expressions that nest very deeply.
MIN_GUARDED_ADDITIONS = 3  # A guard that skips fewer costs more than it saves.

type Guard = tuple[str, Ref]  # a condition such as "{0} > 0.0", and its argument
LOWEST, SUM, PRODUCT, UNARY, ATOM = range(5)  # operator precedence, from lowest to highest
_PRECEDENCES = {ADD: SUM, SUBTRACT: SUM, MULTIPLY: PRODUCT, DIVIDE: PRODUCT}
_PRECEDENCES |= {NEGATE: UNARY, POWER: UNARY}


@cache
def _get_precedence(template: str) -> tuple[int, tuple[int, ...]]:
    """Return the precedence of `template`, and the minimum precedences of its arguments.

    An argument below its minimum needs parentheses. minimums[0] applies to the first argument,
    and minimums[-1] to every other.
    """
    precedence = _PRECEDENCES.get(template)
    if precedence is not None:
        return precedence, (ATOM,) if precedence == UNARY else (precedence, precedence + 1)
    is_call = template.split("(")[0].isidentifier() and " if " not in template
    return (ATOM, (LOWEST,)) if is_call else (LOWEST, (ATOM,))


class _Block:
    """The lines of one block. Each has a topological level, above those of its dependencies."""

    def __init__(
        self, variables: Collection[str], use_counts: Counter[Ref], create_name: Callable[[], str]
    ):
        self._variables, self._use_counts, self._create_name = variables, use_counts, create_name
        self._lines: list[tuple[float, list[str], str]] = []  # (level, conditions, statement)
        self._expressions: dict[Ref, tuple[str, int]] = {}  # with their precedence
        self._levels: dict[Ref, int] = {}  # the level of the last line that an instruction needs
        self._last_read_levels: dict[str, int] = {}  # by variable
        self._reader_counts = Counter[str]()  # the number of pending instructions, by variable
        # The instructions that are on no line yet: their nesting depth and the variables they read.
        self.pending: dict[Ref, tuple[int, set[str]]] = {}

    def add_pending_instruction(self, index: int, template: str, args: Iterable[Ref]) -> list[str]:
        """Make an instruction pending, with its pending `args` inlined. Return their code."""
        precedence, min_precedences = _get_precedence(template)
        texts, depth, level, reads = [], 1, 0, set[str]()
        for i, arg in enumerate(args):
            if isinstance(arg, str):
                texts.append(arg)
                if arg in self._variables and arg not in reads:
                    reads.add(arg)
                    self._reader_counts[arg] += 1
                continue
            text, arg_precedence = self._expressions[arg]
            texts.append(text if arg_precedence >= min_precedences[-1 if i else 0] else f"({text})")
            level = max(level, self._levels[arg])
            if arg in self.pending:
                arg_depth, arg_reads = self.pending.pop(arg)
                depth = max(depth, arg_depth + 1)
                for variable in arg_reads & reads:
                    self._reader_counts[variable] -= 1
                reads |= arg_reads
                del self._expressions[arg]
        self._expressions[index], self._levels[index] = (template.format(*texts), precedence), level
        self.pending[index] = depth, reads
        return texts

    def has_other_reader(self, variable: str, index: int) -> bool:
        """Return whether a pending instruction other than `index` reads `variable`."""
        return self._reader_counts[variable] > (variable in self.pending[index][1])

    def materialize_variable(self, ref: Ref, target: str | None = None) -> str:
        """Return the name of `ref`. A pending instruction is first assigned to `target`."""
        if ref in self.pending:
            target = target or self._create_name()
            self.emit_statement(ref, target, f"{target} = {self._expressions[ref][0]}", [])
        return self._expressions[ref][0] if ref in self._expressions else str(ref)

    def emit_statement(self, ref: Ref, target: str, statement: str, conditions: list[str]) -> None:
        """Add `statement`, which stores the pending `ref` in `target` if all `conditions` hold."""
        _, reads = self.pending.pop(ref)
        level = max(self._levels[ref], self._last_read_levels.get(target, 0)) + 1
        self._levels[ref] = level
        for variable in reads:
            self._reader_counts[variable] -= 1
            self._last_read_levels[variable] = max(self._last_read_levels.get(variable, 0), level)
        # A line that no other depends on goes last, where equal conditions share one `if`.
        is_last = target in self._variables and self._use_counts[ref] == 1 and reads <= {target}
        for condition in conditions:  # Inside `if c:`, (x if c else 0.0) is just (x).
            statement = statement.replace(f" if {condition} else 0.0)", ")")
        self._lines.append((math.inf if is_last else level, conditions, statement))
        self._expressions[ref] = target, ATOM

    def format_lines(self) -> list[str]:
        """Return the lines sorted by level."""
        ordered = sorted(self._lines, key=lambda line: line[:2])
        return _nest_conditions([line[1:] for line in ordered])


class CodeGenerator:
    """Generates blocks of assignments that share one set of variables."""

    def __init__(self, tape: Tape):
        self.tape = tape
        self.used_variables: set[Ref] = set()  # the variables and literals that any block reads
        self._temporaries: list[str] = []

    def generate_assignments(self, results: Mapping[str, Number]) -> list[str]:
        """Return lines that assign each of `results` to its name, as if simultaneously."""
        refs = {name: ref for name, x in results.items() if (ref := get_ref(x)) != name}
        use_counts, last_readers = self._count_uses(refs.values())
        live_indices = sorted(ref for ref in use_counts if type(ref) is int)
        guards, result_refs = self._find_guards(live_indices), set(refs.values())
        # A variable can be overwritten after the last instruction that reads it.
        targets = {
            ref: name
            for name, ref in refs.items()
            if type(ref) is int and last_readers.get(name, ref) <= ref
        }

        block = _Block(refs, use_counts, self._create_temporary)
        for index in live_indices:
            template, args = self.tape.instructions[index]
            first = args[0]
            adds_to_temporary = index in guards and type(first) is int and use_counts[first] == 1
            if adds_to_temporary:
                block.materialize_variable(first)
            texts = block.add_pending_instruction(index, template, args)
            target = targets.get(index)
            if target and block.has_other_reader(target, index):
                target = None
            depth, _ = block.pending[index]
            # A guarded sum is computed in place, with += or -=, so that skipping it adds 0.
            if adds_to_temporary or (index in guards and target == first):
                conditions = [
                    test.format(block.materialize_variable(arg)) for test, arg in guards[index]
                ]
                sign = "+" if template == ADD else "-"
                block.emit_statement(index, texts[0], f"{texts[0]} {sign}= {texts[1]}", conditions)
            elif use_counts[index] > 1 or index in result_refs or depth == MAX_DEPTH:
                block.materialize_variable(index, target)
        names = {name: block.materialize_variable(ref) for name, ref in refs.items()}
        copies = {name: source for name, source in names.items() if source != name}
        last_line = [f"{', '.join(copies)} = {', '.join(copies.values())}"] if copies else []
        return block.format_lines() + last_line

    def _count_uses(self, results: Iterable[Ref]) -> tuple[Counter[Ref], dict[Ref, float]]:
        """Return how often each Ref is needed, and the last instruction to read each variable."""
        use_counts = Counter(results)
        last_readers: dict[Ref, float] = {ref: math.inf for ref in use_counts if type(ref) is str}
        for index in range(max((r for r in use_counts if type(r) is int), default=-1), -1, -1):
            if index in use_counts:
                template, args = self.tape.instructions[index]
                # A conditional may repeat its argument. Counting it twice prevents inlining.
                increment = 2 if template not in _PRECEDENCES and " if " in template else 1
                for arg in args:
                    use_counts[arg] += increment
                    if type(arg) is str:
                        last_readers.setdefault(arg, index)
                if template.startswith("{1} if") and template.count("{1}") == 1:
                    use_counts[args[1]] -= 1  # An inlined branch runs only if it is chosen.
        self.used_variables.update(last_readers)
        return use_counts, last_readers

    def _find_guards(self, live_indices: list[int]) -> dict[int, list[Guard]]:
        """Map each a + b or a - b whose b is often 0 to at most two guards for b != 0."""
        # A Ref is 0 unless all of its guards hold. Sparse inputs are variables that are often 0.
        guards: dict[Ref, tuple[Guard, ...]] = {x: (("{0}", x),) for x in self.tape.sparse_inputs}
        candidates = {}
        for index in live_indices:
            template, args = self.tape.instructions[index]
            if template is MULTIPLY:
                guards[index] = guards.get(args[0], ()) + guards.get(args[1], ())
            elif template is NEGATE or template is DIVIDE:
                guards[index] = guards.get(args[0], ())
            elif template is ADD or template is SUBTRACT:
                left, right = guards.get(args[0], ()), guards.get(args[1], ())
                guards[index] = tuple(guard for guard in right if guard in left)
                if right and not guards[index]:  # A shared guard skips the entire sum later.
                    candidates[index] = dict.fromkeys(right)
            elif template in self.tape.nonzero_conditions and type(args[0]) is int:
                guards[index] = ((self.tape.nonzero_conditions[template], args[0]),)
            if len(guards.get(index, ())) > 2:
                guards[index] = tuple(dict.fromkeys(guards[index]))[-2:]
        counts = Counter(guard for tests in candidates.values() for guard in tests)
        frequent = [guard for guard, n in counts.most_common() if n >= MIN_GUARDED_ADDITIONS]
        ranks = {guard: rank for rank, guard in enumerate(frequent)}
        selected = {
            index: sorted(filter(ranks.__contains__, tests), key=ranks.__getitem__)
            for index, tests in candidates.items()
        }
        return {index: tests for index, tests in selected.items() if tests}

    def _create_temporary(self) -> str:
        self._temporaries.append(f"v{len(self._temporaries) + 1}")
        return self._temporaries[-1]

    def define_function(self, signature: str, body: list[str]) -> tuple[str, Callable[..., Any]]:
        """Return a function's source, which contains no user-supplied text, and the function."""
        if len(self.used_variables) > 256 and self._temporaries:
            # A function's first 256 variables have the fastest access, so bind the most used first.
            counts = Counter(" ".join(body).split())
            names = sorted([*self._temporaries, *self.tape.sparse_inputs], key=lambda v: -counts[v])
            body = [f"{' = '.join(names[:250])} = 0.0", *body]
        initializers = self.tape.initialization_lines.items()  # Each assigns one variable.
        body = [line for name, line in initializers if name in self.used_variables] + body
        lines = [f"{name} = {source}" for source, name in self.tape.helper_names.items()]
        source = "\n".join([*lines, *format_block(f"def {signature}:", body), ""])
        scope = vars(math) | self.tape.generated_globals
        exec(_compile_source(source), scope)
        return source, scope[signature.split("(")[0]]


@lru_cache(maxsize=8)
def _compile_source(source: str) -> CodeType:
    return compile(source, "<minineuron>", "exec")


def format_block(header: str, body: list[str]) -> list[str]:
    """Return the lines of a compound statement."""
    return [header, *[f"    {line}" for line in body or ["pass"]]]


def format_python_list(names: Iterable[object]) -> str:
    """Return a list literal, such as "[a, b]"."""
    return f"[{', '.join(map(str, names))}]"


def _nest_conditions(lines: list[tuple[list[str], str]]) -> list[str]:
    """Put each run of lines that have the same first condition under one `if`."""
    nested = []
    for first, run in groupby(lines, key=lambda line: line[0][:1]):
        body = [(conditions[1:], statement) for conditions, statement in run]
        if first:
            nested += format_block(f"if {first[0]}:", _nest_conditions(body))
        else:
            nested += [statement for _, statement in body]
    return nested
